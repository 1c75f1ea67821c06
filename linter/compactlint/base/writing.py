"""Writes files so that nothing is lost."""

import errno
import os
import stat
from contextlib import suppress
from pathlib import Path


def write_atomically(path: str, data: bytes) -> None:
    """Create or replace a file, keeping its mode, owner and links. Raises OSError."""
    existing = os.stat(path) if os.path.exists(path) else None
    if existing and not stat.S_ISREG(existing.st_mode):
        # A device or a pipe, such as /dev/stdout, takes data but must not be replaced.
        Path(path).write_bytes(data)
        return
    target = Path(os.path.realpath(path))
    if existing and not os.access(target, os.W_OK):
        # Renaming needs no right to the file itself, so it would defeat a read-only mode.
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    if existing and existing.st_nlink > 1:
        _overwrite(target, data, existing)
        return
    draft = _write_beside(target, data, existing)
    try:
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _overwrite(target: Path, data: bytes, existing: os.stat_result) -> None:
    """A rename would part a file from its hard links, so it is written in place, with a copy kept until that worked."""
    backup = _write_beside(target, target.read_bytes(), existing)
    try:
        with target.open("r+b") as file:
            file.write(data)
            file.truncate()
            os.fsync(file.fileno())
    except OSError as error:
        raise OSError(error.errno, f"{error.strerror}; the old content is in {backup.name}") from error
    backup.unlink()


def _write_beside(target: Path, data: bytes, like: os.stat_result | None) -> Path:
    draft = target.with_name(f".compactlint-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if like:
                if hasattr(os, "chown"):
                    with suppress(PermissionError):  # only root may give a file away
                        os.chown(draft, like.st_uid, like.st_gid)
                draft.chmod(stat.S_IMODE(like.st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
    return draft
