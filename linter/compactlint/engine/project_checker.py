"""Checks one project: the files below a root, under one set of settings."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from msgspec import Struct, field

from compactlint.engine.reviewer import OnProgress, Reviewer
from compactlint.engine.triage import apply_settings, distinct
from compactlint.findings.finding import Finding
from compactlint.findings.outcome import Notice
from compactlint.project.cache import Cache
from compactlint.project.discovery import Listing, discover
from compactlint.project.inventory import Inventory
from compactlint.project.paths import Scope, as_prefix
from compactlint.project.patterns import Patterns
from compactlint.project.settings import Settings
from compactlint.project.traits import HAS_IGNORE_COMMENT

if TYPE_CHECKING:
    from compactlint.engine.examination import RequestSummary
    from compactlint.engine.review import Review


class ProjectResult(Struct):
    """What lies in scope."""

    file_count: int
    skipped: list[Notice]
    errors: list[Notice]
    findings: list[Finding] = field(default_factory=list)
    requests: list[RequestSummary] = field(default_factory=list)
    cut_short: list[Notice] = field(default_factory=list)
    suppressed: int = 0
    baselined: int = 0
    stale_baseline: list[Notice] = field(default_factory=list)
    is_complete: bool = True  # false after an internal error, when a finding that is not here may yet exist


class ProjectChecker:
    def __init__(self, root: str, cache: Cache, *, may_fork: bool, on_progress: OnProgress) -> None:
        self.root = root
        self.settings = Settings()
        self.listing = Listing({}, {}, [], [])
        self._scope = Scope(())
        self._inventory = Inventory(root, cache)
        self._reviewer = Reviewer(self._inventory.workspace, cache, may_fork=may_fork, on_progress=on_progress)

    def discover(self, settings: Settings, scope: Scope, unsaved: Iterable[str], *, force_exclude: bool) -> None:
        self.settings, self._scope = settings, scope
        self.listing = discover(self.root, scope, settings.exclude, force_exclude=force_exclude, unsaved=unsaved)

    def check(self, overlays: Mapping[str, bytes]) -> ProjectResult:
        stock = self._inventory.take_stock(self.listing, self._scope, overlays)
        reviews, failures = self._reviewer.review("seed", stock.seeds, self.settings)
        result = ProjectResult(stock.file_count, stock.skipped, stock.errors + failures, is_complete=not failures)
        found = [finding for path, review in reviews.items() for finding in self._collect(path, review, result)]
        result.requests = list({(request.location, request.edits): request for request in result.requests}.values())
        # Scope is judged before duplicates go, as each account of a mistake has related places of its own.
        wanted = {(finding.rule, finding.location) for finding in found if self._is_in_scope(finding)}
        found = distinct(found)
        # A comment that waits for a finding in a file that was not fully examined is not called dead.
        doubtful = {path for path, review in reviews.items() if review.syntax_errors or review.why_skipped}
        doubtful |= {notice.path for review in reviews.values() for notice in review.examination.cut_short}
        self._apply_comments([f for f in found if (f.rule, f.location) in wanted], doubtful, result)
        result.findings = apply_settings(result.findings, self.root, self.settings)
        return result

    def save(self) -> None:
        self._reviewer.save()
        self._inventory.save(self._reviewer.searches)

    def _collect(self, path: str, review: Review, result: ProjectResult) -> list[Finding]:
        """Add what a review says about the scope to the result, and return its findings."""
        scope, examination = self._scope, review.examination
        result.requests += [
            request
            for request in examination.requests
            if any(p in scope for p in (request.location.path, *request.paths))
        ]
        result.cut_short += [notice for notice in examination.cut_short if path in scope or notice.path in scope]
        if review.why_skipped and path in scope:
            result.skipped.append(Notice(path, review.why_skipped))
        if "syntax-error" in self.settings.rules:
            return [*review.syntax_errors, *examination.findings]
        if review.syntax_errors and path in scope:
            result.skipped.append(Notice(path, review.syntax_errors[0].message))
        return list(examination.findings)

    def _is_in_scope(self, finding: Finding) -> bool:
        """An import can lead out of the linted files. A fault there is reported, unless the user excluded that file."""
        linted, path = self.listing.linted, finding.location.path
        if path not in linted and Patterns(self.settings.exclude).covers(path.removeprefix(as_prefix(self.root))):
            return False
        return any(place.path in linted and place.path in self._scope for place in finding.locations)

    def _apply_comments(self, findings: list[Finding], doubtful: set[str], result: ProjectResult) -> None:
        index, rules = self._inventory.workspace.index, self.settings.rules
        places = {finding.location.path for finding in findings}
        paths = [path for path in index.having(HAS_IGNORE_COMMENT) if path in places or path in self._scope]
        paths += sorted(places - index.entries.keys())
        if not paths:
            result.findings = findings
            return
        from compactlint.findings.suppressions import apply_suppressions, dead_comments

        reviews, failures = self._reviewer.review("comments", paths, self.settings)
        result.errors += failures
        suppressions = [suppression for review in reviews.values() for suppression in review.suppressions]
        result.findings, silenced, unused = apply_suppressions(findings, suppressions)
        if "unused-suppression" in rules and result.is_complete:
            judged = {path for path in paths if path in self._scope and path in index.entries} - doubtful
            result.findings += dead_comments(unused, rules, judged)
        result.suppressed = len(silenced)
