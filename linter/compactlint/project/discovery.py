"""Walks a project to find the files to lint."""

import os
import stat
from collections import defaultdict
from collections.abc import Iterable
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from compactlint.findings.outcome import Notice
from compactlint.project import skips
from compactlint.project.paths import Scope, absolute, as_prefix, is_within, lineage
from compactlint.project.patterns import Patterns
from compactlint.project.reading import Stamp, cause_of, read_bytes, stamp_of
from compactlint.project.root import is_root, marked_root
from compactlint.syntax.source import UnreadableError, language_of

# Each `.gitignore` in force, innermost first, with the prefix of the paths that it applies to.
_Ignores: TypeAlias = tuple[tuple[str, Patterns], ...]


class Listing(Struct, frozen=True):
    linted: dict[str, Stamp]
    skipped: dict[str, tuple[Stamp, str]]  # files in scope that were left out, and why
    nested_roots: list[str]  # folders in scope that are projects of their own
    errors: list[Notice]


class _Folder(Struct, frozen=True):
    path: str
    ignores: _Ignores
    why_skipped: str | None = None
    is_forced: bool = False  # it lies in a folder that would be skipped, had it not been named


def discover(
    root: str, scope: Scope, exclude: Iterable[str], *, force_exclude: bool, unsaved: Iterable[str] = ()
) -> Listing:
    """List the whole project. Unsaved files are judged as if they were on the disk."""
    walk = _Walk(root, scope, Patterns(exclude), unsaved)
    walk.descend(_Folder(root, _outer_ignores(root)))
    if not force_exclude:
        for path in sorted(scope.named):
            if is_within(path, root) and path not in walk.listing.linted and marked_root(path) in (root, None):
                walk.insist_on(path)
    return walk.listing


def next_root(root: str, target: str, exclude: Iterable[str]) -> str | None:
    """The first nested project that a walk meets on its way to a folder; None if the way is skipped."""
    walk = _Walk(root, Scope([target]), Patterns(exclude), ())
    walk.descend(_Folder(root, _outer_ignores(root)), towards=target)
    return next(iter(walk.listing.nested_roots), None)


class _Walk:
    def __init__(self, root: str, scope: Scope, exclude: Patterns, unsaved: Iterable[str]) -> None:
        self.listing = Listing({}, {}, [], [])
        self._root = root
        self._prefix = as_prefix(root)
        self._scope = scope
        self._exclude = exclude
        self._entered: set[str] = set()
        self._unsaved = frozenset(unsaved)
        self._unsaved_entries: dict[str, dict[str, bool]] = defaultdict(dict)
        for file in self._unsaved:
            for path in lineage(file):
                folder, name = os.path.split(path)
                if name:
                    self._unsaved_entries[folder][name] = path != file

    def insist_on(self, path: str) -> None:
        """Add a named path, if the walk from the root left it out."""
        if os.path.isdir(path):
            if path not in self._entered:
                self.descend(_Folder(path, (), is_forced=True))
        else:
            self._add_file(path, None if language_of(path) else skips.OTHER_LANGUAGE, is_named=True)

    def descend(self, top: _Folder, towards: str | None = None) -> None:
        pending = [top]
        while pending:
            folder = pending.pop()
            entries = self._entries(folder.path)
            if folder is not top:
                is_brought_back = self._excluded(folder.path, is_folder=True) is False
                if skips.is_environment(entries) and not is_brought_back:
                    continue
                if not (folder.why_skipped or is_brought_back):
                    folder = replace(folder, why_skipped=self._why_skip_folder(folder, entries))
                if folder.why_skipped and not self._scope.touches(folder.path):
                    continue
                if not folder.why_skipped and is_root(folder.path, entries):
                    if self._scope.touches(folder.path):
                        self.listing.nested_roots.append(folder.path)
                    continue
            pending += [
                below for below in self._visit(folder, entries) if not towards or is_within(towards, below.path)
            ]

    def _why_skip_folder(self, folder: _Folder, entries: dict[str, bool]) -> str | None:
        why = skips.why_skip_folder(os.path.basename(folder.path), entries)
        return None if folder.is_forced and why == skips.TEST else why

    def _visit(self, folder: _Folder, entries: dict[str, bool]) -> list[_Folder]:
        """Add a folder's files, and return its subfolders."""
        if not folder.why_skipped:
            self._entered.add(folder.path)
        prefix = as_prefix(folder.path)
        ignores = folder.ignores
        if ".gitignore" in entries:
            ignores = ((prefix, _read_patterns(prefix + ".gitignore")), *ignores)
        subfolders = []
        for name, is_folder in entries.items():
            is_readable = is_folder or language_of(name) is not None
            if not (is_readable or name.endswith(skips.OTHER_LANGUAGE_SUFFIXES)):
                continue
            path = prefix + name
            excluded = self._excluded(path, is_folder=is_folder)
            if excluded is not False:
                is_foreign = skips.is_foreign_folder(name) if is_folder else skips.is_generated(name)
                if is_foreign or _is_ignored(path, ignores, is_folder=is_folder):
                    continue
            why = folder.why_skipped or (skips.EXCLUDED if excluded else None)
            if is_folder:
                subfolders.append(_Folder(path, ignores, why, folder.is_forced))
                continue
            if not is_readable:
                why = why or skips.OTHER_LANGUAGE
            elif why is None and excluded is None:
                why = skips.why_skip_file(name)
                why = None if folder.is_forced and why == skips.TEST else why
            if why is None or path in self._scope:
                self._add_file(path, why)
        return subfolders

    def _excluded(self, path: str, *, is_folder: bool) -> bool | None:
        return self._exclude.verdict(path[len(self._prefix) :], is_folder=is_folder)

    def _entries(self, folder: str) -> dict[str, bool]:
        """Each name in a folder, and whether it is a folder. Links to folders are not followed, so nothing loops."""
        entries = self._unsaved_entries.get(folder, {})
        try:
            with os.scandir(folder) as found:
                return entries | {entry.name: entry.is_dir(follow_symlinks=False) for entry in found}
        except OSError as error:
            if folder in self._scope and not entries:
                self.listing.errors.append(Notice(folder, f"cannot list the folder: {cause_of(error)}"))
            return entries

    def _add_file(self, path: str, why_skipped: str | None, *, is_named: bool = False) -> None:
        stamp = None
        if path not in self._unsaved:
            try:
                status = os.lstat(path)
                if stat.S_ISLNK(status.st_mode):
                    if not is_named and (not os.path.isfile(path) or self._is_alias(path)):
                        return
                    status = os.stat(path)
                stamp = stamp_of(status)
            except OSError:
                pass  # Reading the file will name the cause.
        if why_skipped:
            self.listing.skipped[path] = (stamp, why_skipped)
        else:
            self.listing.linted[path] = stamp
            self.listing.skipped.pop(path, None)

    def _is_alias(self, link: str) -> bool:
        """Whether a link leads to a file that the walk meets under its own name."""
        target = absolute(os.path.realpath(link))
        return is_within(target, absolute(os.path.realpath(self._root))) and language_of(target) is not None


def _is_ignored(path: str, ignores: _Ignores, *, is_folder: bool) -> bool:
    for prefix, patterns in ignores:
        if (verdict := patterns.verdict(path[len(prefix) :], is_folder=is_folder)) is not None:
            return verdict
    return False


def _read_patterns(path: str) -> Patterns:
    try:
        return Patterns(read_bytes(path).decode("utf-8-sig", "surrogateescape").splitlines())
    except UnreadableError:
        return Patterns(())


def _outer_ignores(root: str) -> _Ignores:
    """What the repository around a project ignores, unless that is the project itself."""
    ignores = []
    for folder in lineage(root):
        prefix = as_prefix(folder)
        if folder != root:
            patterns = _read_patterns(prefix + ".gitignore")
            if patterns.covers(root[len(prefix) :]):
                break
            ignores.append((prefix, patterns))
        if os.path.lexists(prefix + ".git"):
            return (*ignores, (prefix, _read_patterns(prefix + ".git/info/exclude")))
    return ()
