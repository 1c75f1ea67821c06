"""Checks one project: all the files below a root, whichever of them were named."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec import Struct, field
from msgspec.structs import replace

from compactlint.analysis.examination import joined
from compactlint.base.finding import Finding
from compactlint.base.outcome import Notice
from compactlint.base.paths import Scope
from compactlint.engine.reviewer import OnProgress, Reviewer
from compactlint.engine.triage import apply_settings, distinct, without_superseded
from compactlint.workspace import skips
from compactlint.workspace.cache import Cache
from compactlint.workspace.discovery import Listing, discover
from compactlint.workspace.disk import Disk
from compactlint.workspace.inventory import Inventory
from compactlint.workspace.settings import Settings, SettingsError, as_layers
from compactlint.workspace.traits import HAS_IGNORE_COMMENT

if TYPE_CHECKING:
    from compactlint.analysis.examination import RequestSummary
    from compactlint.analysis.review import Review


class ProjectResult(Struct):
    linted: set[str]
    skipped: list[Notice]
    errors: list[Notice]
    failures: list[Notice]  # internal errors, after which a finding that is not here may yet exist
    findings: list[Finding] = field(default_factory=list)  # with the unchecked verdicts
    silenced: list[Finding] = field(default_factory=list)
    requests: list[RequestSummary] = field(default_factory=list)
    cut_short: list[Notice] = field(default_factory=list)


class ProjectChecker:
    def __init__(self, root: str, cache: Cache, *, may_fork: bool, on_progress: OnProgress) -> None:
        self.root = root
        self.listing = Listing()
        self.linted: set[str] = set()  # as of the last check
        self._scope = Scope(())
        self._inventory = Inventory(root, cache)
        self._reviewer = Reviewer(self._inventory.workspace, cache, may_fork=may_fork, on_progress=on_progress)

    def discover(
        self, scope: Scope, disk: Disk, load_settings: Callable[[str], Settings], *, force_exclude: bool
    ) -> dict[str, SettingsError]:
        """Returns the folders whose settings are wrong. The defaults stand in for those."""
        errors = {}

        def settings_or_defaults(folder: str) -> Settings:
            try:
                return load_settings(folder)
            except SettingsError as error:
                errors[folder] = error
                return Settings()

        self._scope = scope
        self.listing = discover(self.root, scope, disk, settings_or_defaults, force_exclude=force_exclude)
        return errors

    def check(self, disk: Disk) -> ProjectResult:
        stock, settings = self._inventory.take_stock(self.listing, self._scope, disk), self.listing.settings
        reviews, failures = self._reviewer.review("seed", stock.seeds, settings)
        samples, sample_failures = self._reviewer.review("sample", stock.samples, settings)
        self.linted = stock.linted | {path for path, review in samples.items() if review.why_skipped != skips.TEST}
        result = ProjectResult(self.linted, stock.skipped, stock.errors, failures + sample_failures)
        found = [one for path, review in (reviews | samples).items() for one in self._collect(path, review, result)]
        result.findings = distinct(filter(self._is_in_linted_code, without_superseded(found, result.requests)))
        result.requests = joined(result.requests)
        self._apply_comments(result)
        result.findings = apply_settings(result.findings, settings)
        return result

    def save(self) -> None:
        self._reviewer.save()
        self._inventory.save(self._reviewer.searches)

    def _collect(self, path: str, review: Review, result: ProjectResult) -> list[Finding]:
        """Add what a review says to the result, and return its findings."""
        result.requests += review.examination.requests
        result.cut_short += review.examination.cut_short
        if review.why_skipped:
            result.skipped.append(Notice(path, review.why_skipped))
        findings = []
        for finding in (*review.examination.findings, *review.examination.unchecked):
            if finding.rule in self.listing.settings.at(finding.location.path).rules:
                findings.append(finding)
            elif finding.rule == "syntax-error":
                result.skipped.append(Notice(finding.location.path, finding.message))
        return findings

    def _is_in_linted_code(self, finding: Finding) -> bool:
        """An import can lead out of the linted files. A fault there is reported, unless the user excluded that file."""
        path = finding.location.path
        if path not in self.linted and as_layers(self.listing.settings.at(path).exclude).covers(path):
            return False
        return any(place.path in self.linted for place in finding.locations)

    def _apply_comments(self, result: ProjectResult) -> None:
        index, settings = self._inventory.workspace.index, self.listing.settings
        places = {place.path for finding in result.findings for place in finding.lines_of_fault}
        paths = [path for path in index.having(HAS_IGNORE_COMMENT) if path in places or path in self.linted]
        paths += sorted(places - index.entries.keys())
        if not paths:
            return
        from compactlint.suppressions.comments import apply_suppressions, dead_comments

        reviews, failures = self._reviewer.review("comments", paths, settings)
        result.errors += failures
        # A comment that waits for a finding in a file that was not fully examined is not called dead.
        doubtful = {finding.location.path for finding in result.findings if finding.rule == "syntax-error"}
        doubtful |= {notice.path for notice in (*result.skipped, *result.cut_short)}
        judged = set() if result.failures else self.linted - doubtful
        suppressions = [suppression for review in reviews.values() for suppression in review.suppressions]
        result.findings, result.silenced, unused = apply_suppressions(result.findings, suppressions)
        for dead in dead_comments(unused, lambda path: settings.at(path).rules if path in judged else ()):
            nearby = (request.paths for request in result.requests if dead.location.path in request.paths)
            result.findings.append(replace(dead, depends_on=dead.depends_on.union(*nearby)))
