"""Paths as the linter holds them: absolute strings with forward slashes."""

import os
import posixpath
from collections.abc import Iterable, Iterator, Sequence


def absolute(path: str, folder: str = "") -> str:
    drive, rest = os.path.splitdrive(os.path.abspath(os.path.join(folder, path)))
    # Editors and shells disagree on the case of a drive's letter.
    return ((drive.upper() if drive.endswith(":") else drive) + rest).replace(os.sep, "/")


def relative(path: str, folder: str) -> str:
    """No relative path leads to another drive, so a path there stays as it is."""
    is_reachable = os.path.splitdrive(path)[0] == os.path.splitdrive(folder)[0]
    return posixpath.relpath(path, folder) if is_reachable else path


def as_prefix(folder: str) -> str:
    """What every path below a folder starts with."""
    return folder.rstrip("/") + "/"


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(as_prefix(folder))


def leaves(path: str, root: str) -> bool:
    """Whether a path below a root is a link, or lies beyond one, that leads elsewhere."""
    return is_within(path, root) and not is_within(absolute(os.path.realpath(path)), absolute(os.path.realpath(root)))


def real_path(path: str, root: str) -> str:
    """A path with its links followed, unless they lead out of the root. The root keeps its spelling."""
    target, real_root = (absolute(os.path.realpath(one)) for one in (path, root))
    return absolute(relative(target, real_root), root) if is_within(target, real_root) else path


def lineage(path: str) -> Iterator[str]:
    """A path, then each folder above it."""
    yield path
    while (parent := os.path.dirname(path)) != path:
        yield (path := parent)


def common_folder(folders: Sequence[str]) -> str:
    """The innermost folder that holds them all. Across drives there is none, and the first one's drive decides."""
    *_, top = above = list(lineage(folders[0]))
    return next(one for one in above if all(is_within(other, one) for other in folders if is_within(other, top)))


def folders_of(paths: Iterable[str]) -> set[str]:
    """Every folder above any of these paths."""
    parents = set(map(_parent, paths))
    return {folder for parent in parents for folder in lineage(parent)}


def _parent(path: str) -> str:
    """Quicker than `dirname`. The top folder keeps its slash, as in `/` and `C:/`."""
    folder = path.rpartition("/")[0]
    return folder if "/" in folder else f"{folder}/"


class Scope:
    """The paths that were named, and everything below them."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.named = frozenset(paths)
        self._above = folders_of(self.named)
        self._folders: dict[str, bool] = {}

    def __contains__(self, path: str) -> bool:
        if path in self.named:
            return True
        folder = _parent(path)
        if folder not in self._folders:
            self._folders[folder] = not self.named.isdisjoint(lineage(folder))
        return self._folders[folder]

    def touches(self, folder: str) -> bool:
        """Whether anything in a folder is in scope."""
        return folder in self._above or folder in self
