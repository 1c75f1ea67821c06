"""Walks a project to find the files to lint, and the settings that hold for them."""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice

from msgspec import Struct, field
from msgspec.structs import replace

from compactlint.base.outcome import Notice
from compactlint.base.paths import Scope, absolute, as_prefix, folders_of, is_within
from compactlint.base.source import UnreadableError, has_suffix, language_of
from compactlint.workspace import skips
from compactlint.workspace.disk import Disk
from compactlint.workspace.git import GitError, Repository
from compactlint.workspace.patterns import Layers
from compactlint.workspace.reading import Stamp, cause_of, read_bytes, stamp_of
from compactlint.workspace.root import repository_of, settings_file, settings_folder
from compactlint.workspace.settings import Settings, SettingsByFolder, as_layers

_NAMES_TO_JUDGE_BY = 500  # of the files below a folder whose name leaves its purpose open


class Listing(Struct, frozen=True):
    """A file without a suffix is listed whatever it holds."""

    linted: dict[str, Stamp] = field(default_factory=dict)
    skipped: dict[str, tuple[Stamp, str]] = field(default_factory=dict)  # with the reason
    sample_folders: list[str] = field(default_factory=list)  # skipped as test data, unless linted code imports them
    settings: SettingsByFolder = field(default_factory=SettingsByFolder)
    nested_roots: list[str] = field(default_factory=list)  # other repositories, in scope
    errors: list[Notice] = field(default_factory=list)


class _Folder(Struct, frozen=True):
    path: str
    ignores: Layers = field(default_factory=Layers)  # each `.gitignore` in force
    excludes: Layers = field(default_factory=Layers)
    context: skips.Context = skips.Context.PROJECT
    why_skipped: str | None = None
    is_ignored: bool = False  # by git, so only what git tracks in it counts
    is_forced: bool = False  # it lies in a folder that would be skipped, had it not been named


def discover(
    root: str, scope: Scope, disk: Disk, load_settings: Callable[[str], Settings], *, force_exclude: bool
) -> Listing:
    """List the whole project, whatever the scope."""
    walk = _Walk(root, scope, disk, load_settings)
    walk.descend(walk.top())
    if not force_exclude:
        for path in sorted(scope.named):
            if is_within(path, root) and path not in walk.listing.linted and repository_of(path) in (root, None):
                walk.insist_on(path)
    return walk.listing


def next_root(root: str, target: str, disk: Disk, load_settings: Callable[[str], Settings]) -> str | None:
    """The first nested repository that a walk meets on its way to a folder; None if the way is skipped."""
    walk = _Walk(root, Scope([target]), disk, load_settings)
    walk.descend(walk.top(), towards=target)
    return next(iter(walk.listing.nested_roots), None)


class _Walk:
    def __init__(self, root: str, scope: Scope, disk: Disk, load_settings: Callable[[str], Settings]) -> None:
        self.listing = Listing()
        self._root = root
        self._scope = scope
        self._disk = disk
        self._load_settings = load_settings
        self._entered: set[str] = set()

    def top(self) -> _Folder:
        ignores = Layers().under(self._root, _lines_of(as_prefix(self._root) + ".git/info/exclude"))
        return self._with_settings(_Folder(self._root, ignores))

    def insist_on(self, path: str) -> None:
        """Add a named path, if the walk from the root left it out. Its folder with settings comes with it."""
        home = settings_folder(path, self._root, self._disk)
        if home not in self.listing.settings:
            self.descend(self._with_settings(_Folder(home)))
        if not os.path.isdir(path):
            self._add_file(path, None if self._disk.language_of(path) else skips.OTHER_LANGUAGE, is_named=True)
        elif path not in self._entered:
            self.descend(_Folder(path, excludes=as_layers(self.listing.settings[home].exclude), is_forced=True))

    def descend(self, top: _Folder, towards: str | None = None) -> None:
        pending = [top]
        while pending:
            folder = pending.pop()
            entries = self._entries(folder.path)
            if judged := folder if folder is top else self._judge(folder, entries):
                below = self._visit(judged, entries)
                pending += [one for one in below if not towards or is_within(towards, one.path)]

    def _judge(self, folder: _Folder, entries: dict[str, bool]) -> _Folder | None:
        """The folder as its own entries show it; None if it is no part of this project."""
        path, name = folder.path, os.path.basename(folder.path)
        is_brought_back = folder.excludes.verdict(path, is_folder=True) is False
        if skips.is_environment(entries) and not is_brought_back:
            return None
        why = folder.why_skipped
        if not (why or is_brought_back):
            why = skips.why_skip_folder(name, entries, folder.context, lambda: self._names_below(path))
            why = None if folder.is_forced and why == skips.TEST else why
            if why and name in skips.SAMPLE_FOLDERS:
                self.listing.sample_folders.append(path)
        if not why and ".git" in entries:
            if self._scope.touches(path):
                self.listing.nested_roots.append(path)
            return None
        folder = replace(folder, why_skipped=why, context=folder.context.inside(name, entries))
        return self._with_settings(folder) if not why and settings_file(path, self._disk, entries) else folder

    def _with_settings(self, folder: _Folder) -> _Folder:
        settings = self.listing.settings[folder.path] = self._load_settings(folder.path)
        return replace(folder, excludes=as_layers(settings.exclude), context=skips.Context.PROJECT, is_forced=False)

    def _visit(self, folder: _Folder, entries: dict[str, bool]) -> list[_Folder]:
        """Add a folder's files, and return its subfolders."""
        if not folder.why_skipped:
            self._entered.add(folder.path)
        prefix = as_prefix(folder.path)
        if ".gitignore" in entries:
            folder = replace(folder, ignores=folder.ignores.under(folder.path, _lines_of(prefix + ".gitignore")))
        subfolders = []
        for name, is_folder in entries.items():
            is_readable = is_folder or language_of(name) is not None or not has_suffix(name)
            if not (is_readable or name.endswith(skips.OTHER_LANGUAGE_SUFFIXES)):
                continue
            path, is_ignored = prefix + name, False
            excluded = folder.excludes.verdict(path, is_folder=is_folder)
            if excluded is not False:
                if skips.is_foreign_folder(name) if is_folder else skips.is_generated(name):
                    continue
                is_ignored = folder.is_ignored or bool(folder.ignores.verdict(path, is_folder=is_folder))
                if is_ignored and path not in self._tracked:
                    continue
            why = folder.why_skipped or (skips.EXCLUDED if excluded else None)
            if is_folder:
                subfolders.append(replace(folder, path=path, why_skipped=why, is_ignored=is_ignored))
                continue
            if not is_readable:
                why = why or skips.OTHER_LANGUAGE
            elif why is None and excluded is None:
                why = skips.why_skip_file(name)
                why = None if folder.is_forced and why == skips.TEST else why
            self._add_file(path, why)
        return subfolders

    @cached_property
    def _tracked(self) -> set[str]:
        """The files that git tracks, which no `.gitignore` can ignore, and the folders above them."""
        files = self._disk.tracked if self._disk.repository == self._root else frozenset()
        if not files and os.path.exists(as_prefix(self._root) + ".git"):
            with suppress(GitError):
                files = frozenset(Repository(self._root).tracked())
        return {*files, *folders_of(files)}

    def _entries(self, folder: str) -> dict[str, bool]:
        """Links to folders are not followed, so nothing loops."""
        try:
            return self._disk.entries(folder)
        except OSError as error:
            if folder in self._scope:
                self.listing.errors.append(Notice(folder, f"cannot list the folder: {cause_of(error)}"))
            return {}

    def _names_below(self, top: str) -> list[str]:
        def names(folder: str) -> Iterator[str]:
            for name, is_folder in sorted(self._entries(folder).items(), key=lambda entry: entry[::-1]):
                yield from names(as_prefix(folder) + name) if is_folder else [name]

        return list(islice(names(top), _NAMES_TO_JUDGE_BY))

    def _add_file(self, path: str, why_skipped: str | None, *, is_named: bool = False) -> None:
        stamp = None
        if path not in self._disk.overlays:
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
        return is_within(target, absolute(os.path.realpath(self._root))) and self._disk.language_of(target) is not None


def _lines_of(path: str) -> list[str]:
    try:
        return read_bytes(path).decode("utf-8-sig", "surrogateescape").splitlines()
    except UnreadableError:
        return []
