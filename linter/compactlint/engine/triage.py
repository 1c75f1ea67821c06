"""Turns the rules' raw findings into those that are reported."""

from collections.abc import Iterable

from msgspec.structs import replace

from compactlint.base.finding import Confidence, Finding, Severity
from compactlint.base.source import Location
from compactlint.workspace.settings import SettingsByFolder, as_layers


def reading_order(place: Location) -> tuple[str, int, int, int]:
    return (place.path, place.cell or 0, place.line, place.column)


def distinct(findings: Iterable[Finding]) -> list[Finding]:
    """Several files can lead to one mistake. The most severe, then the surest, account of it stays."""
    best: dict[tuple[str, Location], Finding] = {}
    for finding in findings:
        other = best.setdefault(key := (finding.rule, finding.location), finding)
        best[key] = replace(max(other, finding, key=_weight), depends_on=other.depends_on | finding.depends_on)
    return list(best.values())


def _weight(finding: Finding) -> tuple[int, bool]:
    return (finding.severity.rank, finding.confidence is Confidence.HIGH)


def apply_settings(findings: Iterable[Finding], by_folder: SettingsByFolder) -> list[Finding]:
    """Drop what is ignored by path, and give the rest the severities that the user chose."""
    kept = []
    for finding in findings:
        settings = by_folder.at(path := finding.location.path)
        patterns = (pattern for pattern, rules in settings.per_path_ignores if finding.rule in rules)
        if not any(as_layers([pattern]).covers(path) for pattern in patterns):
            kept.append(_with_severity(finding, dict(settings.severities).get(finding.rule, finding.severity)))
    return kept


def _with_severity(finding: Finding, severity: Severity) -> Finding:
    if severity is Severity.ERROR and finding.confidence is not Confidence.HIGH:
        severity = Severity.WARNING  # An inferred finding is a warning at most.
    return replace(finding, severity=severity)
