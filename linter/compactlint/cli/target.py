"""Turns the shared options into a linter that has found its files."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import TextIO

from msgspec import Struct, field
from msgspec.structs import replace

from compactlint.base.paths import absolute
from compactlint.cli.progress import Progress
from compactlint.cli.stdin import Stdin
from compactlint.cli.terminal import Failure, view_for, working_directory
from compactlint.engine.linter import Linter, source_of
from compactlint.reports.view import View
from compactlint.workspace.cache import Cache
from compactlint.workspace.configuration import Overrides
from compactlint.workspace.disk import Disk
from compactlint.workspace.root import repository_of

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
    staged: bool = False
    stdin: Stdin = field(default_factory=Stdin)

    @property
    def reads_stdin(self) -> bool:
        return self.stdin_filename is not None or "-" in self.paths

    @property
    def buffers(self) -> list[str]:
        """The file that stdin stands for, if it is to be read."""
        return [absolute(self.stdin_filename or _UNNAMED_STDIN)] if self.reads_stdin else []

    @contextmanager
    def linter(self, overrides: Overrides) -> Iterator[Linter]:
        """Progress shows while this is open, so print after it."""
        cwd = working_directory()
        overrides = replace(overrides, config=self.config and absolute(self.config), exclude=self.exclude)
        paths, disk, before = self._files(cwd)
        with Progress() as progress:
            kept = Cache(enabled=not self.no_cache)
            linter = Linter(cwd, overrides, kept, may_fork=True, on_progress=progress.update, before=before)
            linter.discover(paths, disk, force_exclude=self.force_exclude or self.staged)
            yield linter
            linter.save()

    def view(self, stream: TextIO, linter: Linter, disk: Disk, **manner: bool) -> View:
        return view_for(stream, self.color, linter.root, cache(partial(source_of, disk=disk)), **manner)

    def _files(self, cwd: str) -> tuple[list[str], Disk, Callable[[], Disk] | None]:
        """The paths to report on, the files as they are to be seen, and for a commit those that it starts from."""
        named = [absolute(path) for path in self.paths if path != "-"]
        if self.reads_stdin:
            if self.staged or set(named) - set(self.buffers):
                raise Failure("stdin cannot be checked together with other paths")
            return self.buffers, Disk(dict.fromkeys(self.buffers, self.stdin.read())), None
        if not self.staged:
            return named or [cwd], Disk(), None
        from compactlint.engine.commits import pending_commit

        if (root := repository_of(cwd)) is None:
            raise Failure("--staged needs a git repository")
        commit = pending_commit(root)
        return named or commit.changed(), commit.disk, commit.parent
