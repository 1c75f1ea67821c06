"""The one way in, for the command line and the language server alike."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from compactlint.engine.baselines import baselines_of
from compactlint.engine.project_checker import ProjectChecker, ProjectResult
from compactlint.engine.reviewer import OnProgress
from compactlint.engine.triage import reading_order
from compactlint.findings.finding import Finding
from compactlint.findings.outcome import Notice, Outcome, Summary
from compactlint.project.cache import Cache
from compactlint.project.configuration import Overrides, load_settings
from compactlint.project.discovery import next_root
from compactlint.project.paths import Scope, absolute, is_within, lineage
from compactlint.project.reading import cause_of, read_bytes
from compactlint.project.root import find_root, find_roots
from compactlint.project.settings import Settings
from compactlint.syntax.source import Source, UnreadableError, language_of

if TYPE_CHECKING:
    from compactlint.engine.examination import RequestSummary

T = TypeVar("T")


class Result(NamedTuple):
    outcome: Outcome
    requests: list[RequestSummary]
    fails: bool  # a finding is at or above its project's `fail-on`


class Linter:
    """Call `discover`, then `check` as often as the overlays change. Paths are absolute, with forward slashes."""

    def __init__(
        self,
        cwd: str,
        overrides: Overrides,
        cache: Cache,
        *,
        may_fork: bool = False,
        on_progress: OnProgress = lambda done, total: None,
    ) -> None:
        self._cwd = cwd
        self._overrides = overrides
        self._cache = cache
        self._may_fork = may_fork
        self._on_progress = on_progress
        self._scope = Scope(())
        self._projects: dict[str, ProjectChecker] = {}
        self._bad_paths: list[Notice] = []

    def discover(self, paths: Collection[str], unsaved: Collection[str] = (), *, force_exclude: bool = False) -> None:
        """Find the projects of these paths, their settings and their files. Raises SettingsError."""
        self._bad_paths = [notice for path in paths if path not in unsaved and (notice := _missing(path))]
        self._scope = Scope(set(paths) - {notice.path for notice in self._bad_paths})
        named = self._scope.named
        if not force_exclude and not any(language_of(path) or os.path.isdir(path) for path in named):
            self._bad_paths += [Notice(path, "not a kind of file that compactlint reads") for path in named]
        pending = find_roots(named, self._cwd)
        earlier, projects = self._projects, {}
        while pending:
            root = pending.pop(0)
            if root in projects or (force_exclude and self._is_left_out(root)):
                continue
            project = projects[root] = earlier.get(root) or self._new_project(root)
            settings = load_settings(root, self._overrides, self._cache)
            project.discover(settings, self._scope, unsaved, force_exclude=force_exclude)
            pending += project.listing.nested_roots
        self._projects = projects

    def check(self, overlays: Mapping[str, bytes] | None = None) -> Result:
        """Overlays stand in for files' bytes. Raises SettingsError for a baseline that cannot be read."""
        results = {root: project.check(overlays or {}) for root, project in self._projects.items()}
        for use in baselines_of(self._projects.values()):
            use.apply(results, self._scope)
        return self._combine(list(results.values()))

    def write_baselines(self) -> tuple[dict[str, int], tuple[Notice, ...]]:
        """Record the findings in scope, unless there are errors. Returns each file's count, and the errors."""
        results = {root: project.check({}) for root, project in self._projects.items()}
        if errors := self._combine(list(results.values())).outcome.summary.errors:
            return {}, errors
        uses = baselines_of(self._projects.values())
        # Of several projects, a clean one needs no file.
        needed = [use for use in uses if len(uses) == 1 or use.is_in_force or use.findings_in(results)]
        return {use.path: use.write(results, self._scope) for use in needed}, ()

    def save(self) -> None:
        """Keep what was learnt for the next run."""
        for project in self._projects.values():
            project.save()

    @property
    def root(self) -> str:
        """The folder that holds every project found."""
        return absolute(os.path.commonpath(list(self._projects))) if self._projects else self._cwd

    def settings_for(self, path: str) -> Settings:
        return next((self._projects[root].settings for root in lineage(path) if root in self._projects), Settings())

    def is_reported(self, path: str) -> bool:
        """Whether a file is linted, and lies in a named path."""
        return path in self._scope and any(path in project.listing.linted for project in self._projects.values())

    def _new_project(self, root: str) -> ProjectChecker:
        return ProjectChecker(root, self._cache, may_fork=self._may_fork, on_progress=self._on_progress)

    def _is_left_out(self, root: str) -> bool:
        """Whether a run from the working directory would skip this project, as it does those in `fixtures/`."""
        outer: str | None = find_root(self._cwd, self._cwd)
        while outer and outer != root and is_within(root, outer):
            outer = next_root(outer, root, load_settings(outer, self._overrides, self._cache).exclude)
        return outer is None

    def _combine(self, results: list[ProjectResult]) -> Result:
        findings = _distinct(result.findings for result in results)
        findings.sort(key=lambda finding: (reading_order(finding.location), finding.rule))
        requests = _distinct(result.requests for result in results)
        requests.sort(key=lambda request: reading_order(request.location))
        summary = Summary(
            files=sum(result.file_count for result in results),
            requests=len(requests),
            partly_checked=sum(bool(request.unresolved) for request in requests),
            skipped=_by_path(result.skipped for result in results),
            cut_short=_by_path(result.cut_short for result in results),
            errors=_by_path([self._bad_paths, *(result.errors for result in results)]),
            suppressed=sum(result.suppressed for result in results),
            baselined=sum(result.baselined for result in results),
            stale_baseline=_by_path(result.stale_baseline for result in results),
        )
        return Result(Outcome(tuple(findings), summary), requests, any(map(self._fails, findings)))

    def _fails(self, finding: Finding) -> bool:
        fail_on = self.settings_for(finding.location.path).fail_on
        return fail_on is not None and finding.severity.rank >= fail_on.rank


def source_of(path: str, overlays: Mapping[str, bytes]) -> Source | None:
    """A file's text, for a code frame or a fix."""
    from compactlint.syntax.decode import decode

    try:
        return decode(path, overlays[path] if path in overlays else read_bytes(path))
    except UnreadableError:
        return None


def _missing(path: str) -> Notice | None:
    try:
        os.stat(path)
    except OSError as error:
        return Notice(path, cause_of(error))
    return None


def _distinct(groups: Iterable[Iterable[T]]) -> list[T]:
    return list(dict.fromkeys(item for group in groups for item in group))


def _by_path(groups: Iterable[Iterable[Notice]]) -> tuple[Notice, ...]:
    return tuple(sorted(_distinct(groups), key=lambda notice: notice.path))
