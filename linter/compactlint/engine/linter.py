"""The one way in, for the command line and the language server alike.

Whole projects are checked, and the named paths only choose what is reported. So no two ways of naming them disagree.
"""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from compactlint.base.finding import Finding
from compactlint.base.outcome import Notice, Outcome, Summary
from compactlint.base.paths import Scope, common_folder, is_within
from compactlint.base.source import Source, UnreadableError
from compactlint.engine.baselines import baseline_path, baselines_of
from compactlint.engine.project_checker import ProjectChecker, ProjectResult
from compactlint.engine.reviewer import OnProgress
from compactlint.engine.triage import reading_order
from compactlint.workspace.cache import Cache
from compactlint.workspace.configuration import Overrides, load_settings
from compactlint.workspace.discovery import next_root
from compactlint.workspace.disk import Disk
from compactlint.workspace.reading import cause_of
from compactlint.workspace.root import find_root, find_roots
from compactlint.workspace.settings import Settings, SettingsByFolder, SettingsError

if TYPE_CHECKING:
    from compactlint.analysis.examination import RequestSummary

T = TypeVar("T")


class Result(NamedTuple):
    outcome: Outcome
    requests: list[RequestSummary]
    fails: bool  # a finding is at or above the `fail-on` of its settings, or something is unchecked under `strict`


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
        before: Callable[[], Disk] | None = None,
    ) -> None:
        """With `before`, the state that a commit starts from, whatever newly fails is reported as well."""
        self.disk = Disk()
        self.settings = SettingsByFolder()
        self._cwd = cwd
        self._overrides = overrides
        self._cache = cache
        self._before = before
        self._new_project = partial(ProjectChecker, cache=cache, may_fork=may_fork, on_progress=on_progress)
        self._scope = Scope(())
        self._projects: dict[str, ProjectChecker] = {}
        self._bad_paths: list[Notice] = []

    def discover(self, paths: Collection[str], disk: Disk, *, force_exclude: bool = False) -> None:
        """Find the projects of these paths, their settings and their files. Raises SettingsError."""
        self.disk = disk
        self._name(paths, force_exclude=force_exclude)
        load = partial(load_settings, overrides=self._overrides, disk=disk, cache=self._cache)
        pending = [disk.repository] if disk.repository else find_roots(self._scope.named, self._cwd, disk)
        earlier, projects, errors = self._projects, {}, dict[str, SettingsError]()
        while pending:
            root = pending.pop(0)
            if root not in projects and not (force_exclude and self._is_left_out(root, load)):
                project = projects[root] = earlier.get(root) or self._new_project(root)
                errors |= project.discover(self._scope, disk, load, force_exclude=force_exclude)
                pending += project.listing.nested_roots
        self._projects = projects
        self.settings = SettingsByFolder(item for one in projects.values() for item in one.listing.settings.items())
        for folder in self._named_folders() if errors else ():
            if folder in errors:
                raise errors[folder]

    def check(self, overlays: Mapping[str, bytes] | None = None) -> Result:
        """Overlays stand in for files' bytes. Raises SettingsError for a baseline that cannot be read."""
        results = self._check_projects(overlays or {})
        new, accepted, stale = self._apply_baselines(results)
        newly_failing = self._newly_failing(new)
        findings = [finding for finding in new if self._is_asked_for(finding) or _identity(finding) in newly_failing]
        findings.sort(key=lambda finding: (reading_order(finding.location), finding.rule))
        # A commit answers for the whole repository, even one that only deletes.
        covered = Scope(self._projects) if self._before else self._scope
        requests = _distinct(result.requests for result in results)
        requests = [request for request in requests if any(path in covered for path in request.paths)]
        requests.sort(key=lambda request: reading_order(request.location))
        summary = Summary(
            files=sum(path in covered for result in results for path in result.linted),
            requests=len(requests),
            partly_checked=sum(bool(request.unresolved) for request in requests),
            unchecked=tuple(finding for finding in findings if finding.is_unchecked),
            skipped=self._in_scope(result.skipped for result in results),
            cut_short=self._in_scope(result.cut_short for result in results),
            errors=self._errors(results),
            suppressed=sum(self._is_asked_for(finding) for result in results for finding in result.silenced),
            baselined=sum(map(self._is_asked_for, accepted)),
            untouched=sum(not one.is_unchecked for one in {*new} - {*findings}) if self._before else 0,
            stale_baseline=self._in_scope([stale]),
        )
        faults = tuple(finding for finding in findings if not finding.is_unchecked)
        return Result(Outcome(faults, summary), requests, any(map(self._fails, findings)))

    def write_baselines(self) -> tuple[dict[str, int], tuple[Notice, ...]]:
        """Record the findings in scope, unless there are errors. Returns each file's count, and the errors."""
        results = self._check_projects({})
        uses = baselines_of(self._named_folders(), self.settings, self.disk)
        if (errors := self._errors(results)) or not uses:
            return {}, errors
        recorded: dict[str, list[Finding]] = {use.path: [] for use in uses}
        for finding in filter(self._is_asked_for, _distinct(result.findings for result in results)):
            if finding.is_unchecked and not finding.fails_strict:
                continue
            # A fault in a library that the named service imports goes into that service's file.
            own = baseline_path(self.settings.folder_of(finding.location.path), self.settings)
            recorded[own if own in recorded else uses[0].path].append(finding)
        # Of several folders, a clean one needs no file.
        needed = [use for use in uses if len(uses) == 1 or use.is_in_force or recorded[use.path]]
        for use in needed:
            use.write(recorded[use.path], self._scope)
        return {use.path: len(recorded[use.path]) for use in needed}, ()

    def save(self) -> None:
        """Keep what was learnt for the next run."""
        for project in self._projects.values():
            project.save()

    @property
    def root(self) -> str:
        """The folder that holds every project found."""
        return common_folder(list(self._projects)) if self._projects else self._cwd

    def project_of(self, path: str) -> ProjectChecker | None:
        """The project that lints a file, if the file lies in a named path."""
        return next((one for one in self._projects.values() if path in self._scope and path in one.linted), None)

    def _name(self, paths: Collection[str], *, force_exclude: bool) -> None:
        disk = self.disk
        self._bad_paths = [notice for path in paths if path not in disk.overlays and (notice := _missing(path))]
        self._scope = Scope(
            disk.as_stored(path, self._cwd) for path in set(paths) - {one.path for one in self._bad_paths}
        )
        named = self._scope.named
        if not force_exclude and not any(os.path.isdir(path) or disk.language_of(path) for path in named):
            self._bad_paths += [Notice(path, "not a kind of file that compactlint reads") for path in named]

    def _named_folders(self) -> list[str]:
        """The folders whose settings hold for something that was named. A commit answers for all."""
        above = {self.settings.folder_of(path) for path in self._scope.named}
        return sorted(one for one in self.settings if self._before or one in above or one in self._scope)

    def _is_left_out(self, root: str, load: Callable[[str], Settings]) -> bool:
        """Whether a run from the working directory would skip this repository, as it does those in `fixtures/`."""
        outer: str | None = find_root(self._cwd, self._cwd, self.disk)
        while outer and outer != root and is_within(root, outer):
            outer = next_root(outer, root, self.disk, load)
        return outer is None

    def _check_projects(self, overlays: Mapping[str, bytes]) -> list[ProjectResult]:
        disk = self.disk.overlaid(overlays)
        return [project.check(disk) for project in self._projects.values()]

    def _apply_baselines(self, results: list[ProjectResult]) -> tuple[list[Finding], set[Finding], list[Notice]]:
        """The new findings, the accepted ones, and the stale entries."""
        findings, accepted, stale = _distinct(result.findings for result in results), set[Finding](), []
        places = {place.path for finding in findings for place in finding.locations}
        folders = {*self._named_folders(), *map(self.settings.folder_of, places)} & self.settings.keys()
        for use in baselines_of(folders, self.settings, self.disk) if self._overrides.uses_baseline else ():
            if use.is_in_force:
                own, unmet = use.apply(findings, self.settings)
                accepted |= own
                stale += unmet
        is_complete = not any(result.failures for result in results)
        return [finding for finding in findings if finding not in accepted], accepted, stale if is_complete else []

    def _newly_failing(self, findings: list[Finding]) -> Collection[Hashable]:
        """A commit can bring out a fault by what it takes away, and then the fault depends on none of its files."""
        failing = [finding for finding in findings if self._fails(finding)]
        if self._before is None or all(map(self._is_asked_for, failing)):
            return ()
        return Counter(map(_identity, failing)) - self._failing_before

    @cached_property
    def _failing_before(self) -> Counter[Hashable]:
        assert self._before is not None
        earlier, disk = Linter(self._cwd, self._overrides, self._cache), self._before()
        try:
            earlier.discover([disk.repository or self._cwd], disk, force_exclude=True)
            return Counter(map(_identity, filter(earlier._fails, earlier.check().outcome.annotations)))
        except SettingsError:
            return Counter()

    def _is_asked_for(self, finding: Finding) -> bool:
        folder = self.settings.folder_of(finding.location.path)
        settings_files = (*self.settings.at(folder).files, baseline_path(folder, self.settings))
        is_named = any(path in self._scope for path in finding.depends_on)
        return is_named or not self._scope.named.isdisjoint(settings_files)

    def _fails(self, finding: Finding) -> bool:
        if finding.is_unchecked:
            return finding.fails_strict
        fail_on = self.settings.at(finding.location.path).fail_on
        return fail_on is not None and finding.severity.rank >= fail_on.rank

    def _errors(self, results: list[ProjectResult]) -> tuple[Notice, ...]:
        """An internal error counts wherever it happened, since the file may have led to a named one."""
        unread = self._in_scope(result.errors for result in results)
        return _by_path([self._bad_paths, unread, *(result.failures for result in results)])

    def _in_scope(self, groups: Iterable[Iterable[Notice]]) -> tuple[Notice, ...]:
        return tuple(notice for notice in _by_path(groups) if notice.path in self._scope)


def source_of(path: str, disk: Disk) -> Source | None:
    """A file's text, for a code frame or a fix."""
    from compactlint.syntax.decode import decode

    try:
        return decode(path, disk.read(path))
    except UnreadableError:
        return None


def _identity(finding: Finding) -> Hashable:
    return finding.location.path, finding.rule, finding.anchor, finding.is_unchecked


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
