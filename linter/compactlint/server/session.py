"""The open documents of an editor, and their findings. Nothing here knows the protocol."""

import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from compactlint.base.finding import Finding
from compactlint.base.paths import is_within
from compactlint.base.source import SHEBANG_BYTES, UnreadableError, language_of
from compactlint.engine.linter import Linter
from compactlint.syntax.decode import decode
from compactlint.workspace.cache import Cache
from compactlint.workspace.configuration import Overrides
from compactlint.workspace.disk import Disk
from compactlint.workspace.root import find_root, settings_folder
from compactlint.workspace.settings import SettingsError


class Status(NamedTuple):
    findings: list[Finding]
    problems: list[str]  # why something was not checked


class _Project(NamedTuple):
    settings_folder: str
    home: str  # the workspace folder, which plays the part of the working directory


class Session:
    def __init__(self) -> None:
        self.overlays: dict[str, bytes] = {}
        self._cache = Cache()
        self._linters: dict[_Project, Linter] = {}
        self._bad_settings: dict[_Project, str] = {}
        self._is_disk_known = False

    def edit(self, path: str, text: str) -> None:
        if language_of(path, text[:SHEBANG_BYTES].encode(errors="replace")):
            self._is_disk_known &= path in self.overlays
            self.overlays[path] = _as_saved(path, text)

    def close(self, path: str) -> None:
        self.overlays.pop(path, None)
        self.forget_disk()

    def forget_disk(self) -> None:
        """Have the next check look at the settings and the files again. While the user only types, it does not."""
        self._is_disk_known = False

    def check(self, workspace_folders: Sequence[str]) -> Status:
        is_fresh = not self._is_disk_known
        if is_fresh:
            self._discover(workspace_folders)
            self._is_disk_known = True
        status = Status([], list(self._bad_settings.values()))
        for key, linter in self._linters.items():
            if key in self._bad_settings:
                continue
            try:
                outcome = linter.check(dict(self.overlays)).outcome
            except SettingsError as error:
                status.problems.append(str(error))
                continue
            shown = (*outcome.findings, *outcome.summary.unchecked)
            status.findings.extend(one for one in shown if one not in status.findings)
            status.problems.extend(f"{notice.path}: {notice.message}" for notice in outcome.summary.errors)
            if is_fresh:
                linter.save()
        return status

    def _discover(self, workspace_folders: Sequence[str]) -> None:
        """Each folder with settings has a linter of its own, so that bad settings in one leave the others working."""
        groups, disk = defaultdict(list), Disk(dict(self.overlays))
        for path in self.overlays:
            holders = [folder for folder in workspace_folders if is_within(path, folder)]
            home = max(holders, key=len, default=os.path.dirname(path))
            root = find_root(path, home, disk)
            groups[_Project(settings_folder(path, root, disk), home if holders else root)].append(path)
        earlier, self._linters, self._bad_settings = self._linters, {}, {}
        for key, paths in groups.items():
            linter = self._linters[key] = earlier.get(key) or Linter(key.home, Overrides(), self._cache)
            try:
                linter.discover(paths, disk, force_exclude=True)
            except SettingsError as error:
                self._bad_settings[key] = str(error)


def _as_saved(path: str, text: str) -> bytes:
    """The bytes that saving would write: UTF-8, unless the text has a coding line."""
    encoding = "utf-8"
    with suppress(UnreadableError):
        encoding = decode(path, text.encode("ascii", "replace")).encoding
    return text.encode(encoding, "replace")
