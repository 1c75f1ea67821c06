"""Turns the rules' raw findings into those that are reported."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from msgspec.structs import replace

from compactlint.base.finding import Confidence, Finding, Severity
from compactlint.base.source import Location
from compactlint.base.verdict import Status
from compactlint.workspace.settings import SettingsByFolder, as_layers

if TYPE_CHECKING:
    from compactlint.analysis.examination import RequestSummary


def reading_order(place: Location) -> tuple[str, int, int, int]:
    return (place.path, place.cell or 0, place.line, place.column)


def distinct(findings: Iterable[Finding]) -> list[Finding]:
    """Several files can lead to one mistake. The most severe, then the surest, account of it stays."""
    best: dict[object, Finding] = {}
    for finding in findings:
        # Two requests' trails can end at one place, and a comment on one of the calls accepts only that one.
        key = (finding.rule, finding.locations if finding.is_unchecked else finding.location)
        other = best.setdefault(key, finding)
        best[key] = replace(max(other, finding, key=_weight), depends_on=other.depends_on | finding.depends_on)
    return list(best.values())


def without_superseded(findings: Iterable[Finding], requests: Iterable["RequestSummary"]) -> list[Finding]:
    """One file's examination can lose a trail that another's follows to a fault."""
    faulty = {(each.rule, one.location) for one in requests for each in one.verdicts if each.status is Status.FAULT}
    return [one for one in findings if not one.is_unchecked or (one.rule, one.locations[-1]) not in faulty]


def _weight(finding: Finding) -> tuple[int, bool]:
    return (finding.severity.rank, finding.confidence is Confidence.HIGH)


def apply_settings(findings: Iterable[Finding], by_folder: SettingsByFolder) -> list[Finding]:
    """Drop what is ignored by path, and give the rest the severities that the user chose."""
    kept = []
    for finding in findings:
        path = finding.location.path
        patterns = (pattern for pattern, rules in by_folder.at(path).per_path_ignores if finding.rule in rules)
        if not any(as_layers([pattern]).covers(path) for pattern in patterns):
            kept.append(replace(finding, severity=_severity(finding, by_folder)))
    return kept


def _severity(finding: Finding, by_folder: SettingsByFolder) -> Severity:
    if finding.is_unchecked:  # A strict service's request counts even if its trail ends in a lenient library.
        is_strict = any(by_folder.at(place.path).strict for place in finding.locations)
        return Severity.WARNING if is_strict else Severity.ADVICE
    severity = dict(by_folder.at(finding.location.path).severities).get(finding.rule, finding.severity)
    # An inferred finding is a warning at most.
    return Severity.WARNING if severity is Severity.ERROR and finding.confidence is not Confidence.HIGH else severity
