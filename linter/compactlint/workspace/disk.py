"""The files as one check sees them: those on the disk, or those of a commit, with unsaved text laid over them."""

import os
import stat
import sys
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

from msgspec import Struct, field
from msgspec.structs import replace

from compactlint.base.paths import as_prefix, folders_of, is_within, lineage
from compactlint.base.source import SHEBANG_BYTES, Language, UnreadableError, has_suffix, language_of
from compactlint.workspace.reading import opened, read_bytes


class Disk(Struct, frozen=True, eq=False, dict=True):
    overlays: Mapping[str, bytes] = field(default_factory=dict)
    repository: str | None = None  # where only the tracked files exist
    tracked: frozenset[str] = frozenset()

    def overlaid(self, overlays: Mapping[str, bytes]) -> "Disk":
        return replace(self, overlays={**self.overlays, **overlays})

    def read(self, path: str) -> bytes:
        if path in self.overlays:
            return self.overlays[path]
        if self._is_hidden(path):
            raise UnreadableError("git does not track it")
        return read_bytes(path)

    def exists(self, path: str) -> bool:
        return path in self.overlays or (not self._is_hidden(path) and os.path.lexists(path))

    def entries(self, folder: str) -> dict[str, bool]:
        """Each name in a folder, and whether it is a folder, which a link is not. Raises OSError."""
        entries = self._overlay_entries.get(folder, {})
        if entries and not os.path.isdir(folder):
            return entries
        with os.scandir(folder) as found:
            entries = entries | {entry.name: _is_real_folder(entry) for entry in found}
        if self.repository is None:
            return entries
        return {name: is_folder for name, is_folder in entries.items() if not self._is_hidden(as_prefix(folder) + name)}

    def is_file(self, path: str, root: str) -> bool:
        return path in self.overlays or (os.path.isfile(path) and self._is_exactly(path, root))

    def is_folder(self, path: str, root: str) -> bool:
        return path in self._overlay_entries or (os.path.isdir(path) and self._is_exactly(path, root))

    def as_stored(self, path: str, root: str) -> str:
        """A path in the case that its folders below the root list it in. Some disks accept any other as well."""
        if path == root or not is_within(path, root):
            return path
        parent, name = os.path.split(path)
        parent = self.as_stored(parent, root)
        if name not in (names := self._names_in(parent)) and os.path.lexists(path):
            name = next((other for other in names if other.casefold() == name.casefold()), name)
        return as_prefix(parent) + name

    def language_of(self, path: str) -> Language | None:
        """By the file's suffix or, without one, by its first line."""
        if has_suffix(path) or path in self.overlays:
            return language_of(path, self.overlays.get(path, b""))
        try:
            with opened(path) as stream:
                return language_of(path, stream.read(SHEBANG_BYTES))
        except UnreadableError:
            return None

    def _is_exactly(self, path: str, root: str) -> bool:
        """Python and CI's Linux do not take `Settings.py` for `settings.py`, whatever this disk does."""
        return not self._is_hidden(path) and self.as_stored(path, root) == path

    def _is_hidden(self, path: str) -> bool:
        if self.repository is None or path in self._visible or not is_within(path, self.repository):
            return False
        return self.tracked.isdisjoint(lineage(path))  # git lists nothing inside a submodule or beyond a link

    def _names_in(self, folder: str) -> frozenset[str]:
        if folder not in self._listings:
            try:
                self._listings[folder] = frozenset(os.listdir(folder))
            except OSError:
                self._listings[folder] = frozenset()
        return self._listings[folder]

    @cached_property
    def _listings(self) -> dict[str, frozenset[str]]:
        return {}

    @cached_property
    def _visible(self) -> set[str]:
        git = f"{self.repository}/.git"
        return {git, *self.tracked, *folders_of(self.tracked)}

    @cached_property
    def _overlay_entries(self) -> dict[str, dict[str, bool]]:
        entries: dict[str, dict[str, bool]] = defaultdict(dict)
        for file in self.overlays:
            for path in lineage(file):
                folder, name = os.path.split(path)
                if name:
                    entries[folder][name] = path != file
        return dict(entries)


def _is_real_folder(entry: os.DirEntry[str]) -> bool:
    is_folder = entry.is_dir(follow_symlinks=False)
    if sys.platform == "win32" and is_folder:  # A junction passes for a folder, but can loop like any link.
        return entry.stat(follow_symlinks=False).st_reparse_tag != stat.IO_REPARSE_TAG_MOUNT_POINT
    return is_folder
