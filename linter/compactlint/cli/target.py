"""Turns the shared options into a linter that has found its files."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache, partial
from typing import TextIO

from msgspec import Struct
from msgspec.structs import replace

from compactlint.cli.progress import Progress
from compactlint.cli.terminal import Failure, view_for, working_directory
from compactlint.engine.linter import Linter, source_of
from compactlint.project.cache import Cache
from compactlint.project.configuration import Overrides
from compactlint.project.paths import absolute
from compactlint.project.reading import TOO_LARGE
from compactlint.reports.view import View
from compactlint.syntax.limits import MAX_FILE_BYTES

_UNNAMED_STDIN = "<stdin>.py"


class Target(Struct, frozen=True):
    paths: tuple[str, ...]
    output_file: str | None
    stdin_filename: str | None
    config: str | None
    exclude: tuple[str, ...]
    force_exclude: bool
    no_cache: bool
    color: str

    @property
    def reads_stdin(self) -> bool:
        return self.stdin_filename is not None or "-" in self.paths

    def read_stdin(self) -> dict[str, bytes]:
        """The overlay that stdin holds, if it is to be read."""
        if not self.reads_stdin:
            return {}
        path = absolute(self.stdin_filename or _UNNAMED_STDIN)
        if any(given != "-" and absolute(given) != path for given in self.paths):
            raise Failure("stdin cannot be checked together with other paths")
        data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise Failure(f"cannot read stdin: {TOO_LARGE}")
        return {path: data}

    @contextmanager
    def linter(self, overrides: Overrides, stdin: Mapping[str, bytes]) -> Iterator[Linter]:
        """Progress shows while this is open, so print after it."""
        cwd = working_directory()
        overrides = replace(overrides, config=self.config and absolute(self.config), exclude=self.exclude)
        paths = list(stdin) or [absolute(path) for path in self.paths or ["."]]
        with Progress() as progress:
            linter = Linter(
                cwd, overrides, Cache(enabled=not self.no_cache), may_fork=True, on_progress=progress.update
            )
            linter.discover(paths, stdin, force_exclude=self.force_exclude)
            yield linter
            linter.save()

    def view(
        self, stream: TextIO, linter: Linter, overlays: Mapping[str, bytes], *, unsafe_fixes: bool = False
    ) -> View:
        source = cache(partial(source_of, overlays=overlays))
        return view_for(stream, self.color, linter.root, source, unsafe_fixes=unsafe_fixes)
