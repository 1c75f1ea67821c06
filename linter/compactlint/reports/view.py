"""How a report is to be shown."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from posixpath import relpath

from compactlint.project.paths import lineage
from compactlint.reports.text import plain
from compactlint.syntax.source import Location, Source


@dataclass(frozen=True, slots=True)
class View:
    cwd: str
    root: str
    color: bool
    width: int | None  # None leaves sentences unwrapped
    source: Callable[[str], Source | None]  # without a file's source, its findings have no code frame
    unsafe_fixes: bool = False

    def path(self, path: str) -> str:
        """A file's name from the working directory, fit for a terminal."""
        return plain(relpath(path, self.cwd))

    def place(self, location: Location) -> str:
        cell = "" if location.cell is None else f":cell {location.cell}"
        return f"{self.path(location.path)}{cell}:{location.line}:{location.column}"

    def repository(self) -> str:
        """The folder from which CI services count paths. In a monorepo it lies above the project's root."""
        return next((folder for folder in lineage(self.root) if os.path.exists(f"{folder}/.git")), self.cwd)
