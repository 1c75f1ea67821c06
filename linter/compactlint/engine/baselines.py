"""Applies and writes baselines, each for the projects that share it."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from msgspec import Struct

from compactlint.engine.project_checker import ProjectChecker, ProjectResult
from compactlint.findings.finding import Finding
from compactlint.project.paths import Scope, absolute, as_prefix, is_within
from compactlint.project.root import marked_root
from compactlint.project.settings import SettingsError
from compactlint.project.skips import BASELINE_NAME

if TYPE_CHECKING:
    from compactlint.findings.baseline import Baseline


class BaselineUse(Struct, frozen=True):
    path: str
    root: str  # what the paths in the file are relative to
    projects: list[ProjectChecker]
    is_chosen: bool  # a setting or an option names it, so it has to exist

    @property
    def is_in_force(self) -> bool:
        return self.is_chosen or os.path.exists(self.path)

    def findings_in(self, results: Mapping[str, ProjectResult]) -> list[Finding]:
        return [finding for project in self.projects for finding in results[project.root].findings]

    def apply(self, results: Mapping[str, ProjectResult], scope: Scope) -> None:
        """Take the accepted findings out of the results, which are given by root."""
        if not self.is_in_force:
            return
        own = [results[project.root] for project in self.projects]
        rules = frozenset.intersection(*(project.settings.rules for project in self.projects))
        is_complete = all(result.is_complete for result in own)
        new, count, stale = self._read().apply(
            self.findings_in(results), self.root, lambda path: is_complete and self._covers(path, scope), rules
        )
        for result in own:
            result.findings = []
        own[0].findings, own[0].baselined, own[0].stale_baseline = new, count, stale

    def write(self, results: Mapping[str, ProjectResult], scope: Scope) -> int:
        from compactlint.findings.baseline import BaselineError, write_baseline

        if self.root not in scope and os.path.exists(self.path):
            paths = {absolute(entry.path, self.root) for entry in self._read().counts}
            if any(not self._covers(path, scope) and os.path.exists(path) for path in paths):
                raise SettingsError(f"{self.path} has entries outside the named paths; name {self.root} instead")
        findings = self.findings_in(results)
        try:
            write_baseline(self.path, findings, self.root)
        except BaselineError as error:
            raise SettingsError(str(error)) from error
        return len(findings)

    def _read(self) -> "Baseline":
        from compactlint.findings.baseline import BaselineError, read_baseline

        try:
            return read_baseline(self.path)
        except BaselineError as error:
            raise SettingsError(str(error)) from error

    def _covers(self, path: str, scope: Scope) -> bool:
        return path in scope and any(is_within(path, project.root) for project in self.projects)


def baselines_of(projects: Iterable[ProjectChecker]) -> list[BaselineUse]:
    sharing = defaultdict(list)
    for project in projects:
        sharing[project.settings.baseline or as_prefix(project.root) + BASELINE_NAME].append(project)
    return [
        BaselineUse(path, _root_for(path, group), group, any(project.settings.baseline for project in group))
        for path, group in sharing.items()
    ]


def _root_for(baseline: str, projects: list[ProjectChecker]) -> str:
    """In a monorepo, a shared baseline reads the same whichever of its projects are checked."""
    common = absolute(os.path.commonpath([project.root for project in projects]))
    home = marked_root(os.path.dirname(baseline))
    return home if home and is_within(common, home) else common
