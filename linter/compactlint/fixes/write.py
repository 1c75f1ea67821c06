"""Saves a fixed file."""

from pathlib import Path

from compactlint.base.writing import write_atomically
from compactlint.fixes.change import Change


class WriteError(Exception):
    """A fix was not written. The message names the cause, in one line."""


def write_change(change: Change) -> None:
    """Write a fixed file, unless it is no longer what was read."""
    source = change.source
    try:
        if Path(source.path).read_bytes() != change.original.encode(source.encoding):
            raise WriteError("not fixed: the file changed after it was read")
        write_atomically(source.path, change.data)
    except UnicodeEncodeError as error:
        raise WriteError(f"not fixed: the new text cannot be saved as {source.encoding}") from error
    except OSError as error:
        raise WriteError(f"not fixed: {error.strerror}") from error
