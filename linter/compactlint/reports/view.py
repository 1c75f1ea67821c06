"""How a report is to be shown."""

from collections.abc import Callable

from msgspec import Struct

from compactlint.base.paths import relative
from compactlint.base.source import Location, Source
from compactlint.reports.text import plain


class View(Struct, frozen=True):
    cwd: str
    root: str  # of the repository, from which CI services count paths
    color: bool
    width: int | None  # None leaves sentences unwrapped
    source: Callable[[str], Source | None]  # without a file's source, its findings have no code frame
    unsafe_fixes: bool = False
    quiet: bool = False  # leaves out the summary

    def path(self, path: str) -> str:
        """A file's name from the working directory, fit for a terminal."""
        name = plain(relative(path, self.cwd))
        return f"./{name}" if name.lstrip().startswith("::") else name  # GitHub's runner would obey such a line

    def place(self, location: Location) -> str:
        cell = "" if location.cell is None else f":cell {location.cell}"
        return f"{self.path(location.path)}{cell}:{location.line}:{location.column}"
