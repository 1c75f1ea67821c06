"""All that the analysis may ask of the disk. Paths are absolute, with forward slashes."""

from collections.abc import Iterator
from typing import Protocol

from compactlint.base.families import Family
from compactlint.base.source import Source
from compactlint.syntax.ir import Module


class Files(Protocol):
    """Every answer is recorded, so a cached result can be checked by asking again."""

    @property
    def root(self) -> str: ...

    def is_file(self, path: str) -> bool: ...

    def is_folder(self, path: str) -> bool: ...

    def real_path(self, path: str) -> str:
        """A path with its links followed, unless they lead out of the root."""

    def module(self, path: str) -> Module | None:
        """A file's tree, the same object each time; None if it is missing, unreadable or outside the root."""

    def parsed(self, path: str) -> Module:
        """A file's tree, or the reason why there is none as an UnreadableError."""

    def log_lines(self, path: str) -> Iterator[Source]:
        """The lines of a JSON Lines file that mention a feature, streamed."""

    def containing(
        self, word: str, folder: str, *, family: Family, in_import: bool = False, skipped: bool = False
    ) -> list[str]:
        """The files below a folder that hold a whole word, and may import a file of this family; sorted.

        They are the linted ones, or with `skipped` the others, such as tests.
        """

    def named(self, name: str) -> list[str]:
        """The linted files with this base name, such as `package.json`; sorted."""
