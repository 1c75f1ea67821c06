"""Applies and writes baselines. Each folder with settings has its own, unless several name the same file."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from compactlint.base.finding import Finding
from compactlint.base.outcome import Notice
from compactlint.base.paths import Scope, absolute, as_prefix, common_folder, is_within, leaves
from compactlint.workspace.disk import Disk
from compactlint.workspace.root import find_root, repository_of, settings_file, settings_folder
from compactlint.workspace.settings import SettingsByFolder, SettingsError
from compactlint.workspace.skips import BASELINE_NAME

if TYPE_CHECKING:
    from compactlint.suppressions.baseline import Baseline


class BaselineUse(Struct, frozen=True):
    path: str
    root: str  # what the paths in the file are relative to
    folders: list[str]  # whose settings lead to it
    is_chosen: bool  # a setting or an option names it, so it has to exist
    disk: Disk

    @property
    def is_in_force(self) -> bool:
        return self.is_chosen or self.disk.exists(self.path)

    def apply(self, findings: Sequence[Finding], settings: SettingsByFolder) -> tuple[set[Finding], list[Notice]]:
        """The findings that it accepts, and its entries whose rule ran and did not find them."""
        from compactlint.suppressions.fingerprint import UNCHECKED

        def has_run(rule: str, path: str) -> bool:
            own = settings.get(settings.folder_of(path))
            return own is not None and (rule.removeprefix(UNCHECKED) if own.strict else rule) in own.rules

        def may_have_moved(old: str, new: str) -> bool:
            """A file that answers to another baseline takes no entries from this one's files."""
            before, now = (baseline_path(settings.folder_of(path), settings) for path in (old, new))
            return not self.disk.is_file(old, self.root) and (now in (before, self.path) or not self.disk.exists(now))

        return self._read().apply(findings, self.root, may_have_moved=may_have_moved, has_run=has_run)

    def write(self, findings: Sequence[Finding], scope: Scope) -> None:
        from compactlint.suppressions.baseline import BaselineError, write_baseline

        if self.root not in scope and os.path.exists(self.path):
            paths = {absolute(entry.path, self.root) for entry in self._read().counts}
            if any(path not in scope and os.path.exists(path) for path in paths):
                raise SettingsError(f"{self.path} has entries outside the named paths; name {self.root} instead")
        if leaves(self.path, find_root(self.root, self.root, self.disk)):
            raise SettingsError(f"cannot write the baseline {self.path}: a link leads out of the project")
        try:
            write_baseline(self.path, findings, self.root)
        except BaselineError as error:
            raise SettingsError(str(error)) from error

    def _read(self) -> "Baseline":
        from compactlint.suppressions.baseline import BaselineError, read_baseline

        try:
            return read_baseline(self.path, self.disk.read)
        except BaselineError as error:
            raise SettingsError(str(error)) from error


def baseline_path(folder: str, settings: SettingsByFolder) -> str:
    return settings.at(folder).baseline or as_prefix(folder) + BASELINE_NAME


def baselines_of(folders: Iterable[str], settings: SettingsByFolder, disk: Disk) -> list[BaselineUse]:
    sharing = defaultdict(list)
    for folder in sorted(folders):
        sharing[baseline_path(folder, settings)].append(folder)
    return [
        BaselineUse(path, _root_for(path, group, disk), group, any(settings[one].baseline for one in group), disk)
        for path, group in sharing.items()
    ]


def _root_for(baseline: str, folders: list[str], disk: Disk) -> str:
    """In a monorepo, a shared baseline reads the same whichever of its projects are checked."""
    common, beside = common_folder(folders), os.path.dirname(baseline)
    home = settings_folder(beside, find_root(beside, common, disk), disk)
    is_marked = repository_of(home) or settings_file(home, disk)
    return home if is_marked and is_within(common, home) else common
