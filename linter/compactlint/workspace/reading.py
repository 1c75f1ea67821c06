"""Reading bytes from files that may be huge, or no files at all."""

import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, TypeAlias

from compactlint.base.source import UnreadableError
from compactlint.syntax.limits import MAX_FILE_BYTES

TOO_LARGE = f"larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB"
# The coarsest clock of a common file system. A file this young could change again and keep its timestamps.
SETTLING_NANOSECONDS = 2 * 10**9

# Equal stamps mean equal contents. None is equal to nothing.
Stamp: TypeAlias = tuple[int, ...] | bytes | None


def stamp_of(status: os.stat_result) -> Stamp:
    if abs(time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns)) < SETTLING_NANOSECONDS:
        return None
    return (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)


def size_in(stamp: Stamp) -> int:
    return stamp[2] if isinstance(stamp, tuple) else 0


def cause_of(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


@contextmanager
def opened(path: str) -> Iterator[BinaryIO]:
    try:
        # Opening a FIFO would wait for a writer.
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise UnreadableError("not a regular file")
        with open(path, "rb") as stream:
            yield stream
    except OSError as error:
        raise UnreadableError(cause_of(error)) from error
    except ValueError as error:
        raise UnreadableError("its name is not a valid path") from error


def read_bytes(path: str) -> bytes:
    with opened(path) as stream:
        if os.fstat(stream.fileno()).st_size > MAX_FILE_BYTES:
            raise UnreadableError(TOO_LARGE)
        return stream.read()
