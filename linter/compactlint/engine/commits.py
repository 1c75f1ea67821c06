"""The two states that a commit hook compares: what is being committed, and what was there before."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from compactlint.base.source import has_suffix, language_of
from compactlint.workspace.disk import Disk
from compactlint.workspace.git import Repository


class Commit(NamedTuple):
    disk: Disk
    parent: Callable[[], Disk]  # seldom needed, so it is read on demand
    changed: Callable[[], list[str]]


def pending_commit(root: str) -> Commit:
    """The tracked files of a repository. Raises GitError.

    While git is committing, they are read as staged. At other times, as for `pre-commit run --all-files`, they are read
    from the disk.
    """
    repository = Repository(root, os.environ)
    tracked = frozenset(repository.tracked())
    staged = _texts(repository, repository.unstaged()) if "GIT_INDEX_FILE" in os.environ else {}
    disk = Disk(staged, root, tracked)
    return Commit(disk, partial(_parent, repository, tracked), partial(_changed, repository, tracked))


def _parent(repository: Repository, tracked: frozenset[str]) -> Disk:
    if not repository.has_commit():
        return Disk({}, repository.root)
    changed = repository.changed_since_head()
    texts = _texts(repository, changed)
    return Disk(texts, repository.root, tracked.difference(changed).union(texts))


def _changed(repository: Repository, tracked: frozenset[str]) -> list[str]:
    return sorted(tracked.intersection(repository.staged()) if repository.has_commit() else tracked)


def _texts(repository: Repository, blobs: Mapping[str, bytes | None]) -> dict[str, bytes]:
    readable = {path: blob for path, blob in blobs.items() if blob and (language_of(path) or not has_suffix(path))}
    return repository.contents(readable) if readable else {}
