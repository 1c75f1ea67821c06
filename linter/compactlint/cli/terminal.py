"""Where output goes, and how it may look there."""

import errno
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, TextIO

import click

from compactlint.base.outcome import Notice
from compactlint.base.paths import absolute, relative
from compactlint.base.source import Source
from compactlint.cli import EXIT_ERROR
from compactlint.reports.text import plain
from compactlint.reports.view import View
from compactlint.workspace.reading import cause_of

_CLOSED_PIPE = errno.EINVAL if sys.platform == "win32" else errno.EPIPE


class Failure(click.ClickException):
    """The job cannot be done, for a reason that fits on one line."""

    exit_code = EXIT_ERROR

    def show(self, file: IO[Any] | None = None) -> None:
        tell(f"error: {self.message}")


def tell(message: str) -> None:
    with suppress(Failure), output(standard=sys.stderr) as stream:
        stream.write(plain(message) + "\n")


def report_notices(label: str, notices: Iterable[Notice]) -> None:
    for notice in notices:
        tell(f"{label}: {shown(notice.path)}: {notice.message}")


def shown(path: str) -> str:
    return relative(path, working_directory())


def working_directory() -> str:
    try:
        return absolute(os.getcwd())
    except OSError as error:
        raise Failure(f"cannot use the working directory: {cause_of(error)}") from error


def view_for(
    stream: TextIO,
    color: str,
    root: str = "",
    source: Callable[[str], Source | None] = lambda path: None,
    **manner: bool,
) -> View:
    cwd = working_directory()
    width = shutil.get_terminal_size().columns if stream.isatty() else None
    return View(cwd, root or cwd, _has_color(stream, color), width, source, **manner)


def _has_color(stream: TextIO, choice: str) -> bool:
    if choice != "auto":
        return choice == "always"
    if os.environ.get("NO_COLOR"):
        return False
    if os.environ.get("FORCE_COLOR", "0") not in ("", "0"):
        return stream in (sys.stdout, sys.stderr)
    return stream.isatty() and os.environ.get("TERM") != "dumb"


@contextmanager
def output(path: str | None = None, *, standard: TextIO | None = None) -> Iterator[TextIO]:
    """A file, or else a standard stream. A reader that leaves early, as `head` does, changes nothing."""
    try:
        if path is None:
            stream = standard or sys.stdout
            yield stream
            stream.flush()
        else:
            os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
            with open(path, "w", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
                yield file
    except OSError as error:
        if path is None:
            # What is still buffered would fail again when the interpreter exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if not (isinstance(error, BrokenPipeError) or (path is None and error.errno == _CLOSED_PIPE)):
            raise Failure(f"cannot write to {path or 'the output'}: {cause_of(error)}") from error
