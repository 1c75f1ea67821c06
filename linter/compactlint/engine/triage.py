"""Turns the rules' raw findings into those that are reported."""

from collections.abc import Iterable

from msgspec.structs import replace

from compactlint.findings.finding import Confidence, Finding, Severity
from compactlint.project.paths import as_prefix
from compactlint.project.patterns import Patterns
from compactlint.project.settings import Settings
from compactlint.syntax.source import Location


def reading_order(place: Location) -> tuple[str, int, int, int]:
    return (place.path, place.cell or 0, place.line, place.column)


def distinct(findings: Iterable[Finding]) -> list[Finding]:
    """Several files can lead to one mistake. The most severe, then the surest, account of it stays."""
    best: dict[tuple[str, Location], Finding] = {}
    for finding in findings:
        key = (finding.rule, finding.location)
        if key not in best or _weight(finding) > _weight(best[key]):
            best[key] = finding
    return list(best.values())


def _weight(finding: Finding) -> tuple[int, bool]:
    return (finding.severity.rank, finding.confidence is Confidence.HIGH)


def apply_settings(findings: Iterable[Finding], root: str, settings: Settings) -> list[Finding]:
    """Drop what is ignored by path, and give the rest the severities that the user chose."""
    ignores = [(Patterns([pattern]), rules) for pattern, rules in settings.per_path_ignores]
    severities = dict(settings.severities)
    kept = []
    for finding in findings:
        relative = finding.location.path.removeprefix(as_prefix(root))
        if not any(finding.rule in rules and pattern.covers(relative) for pattern, rules in ignores):
            kept.append(_with_severity(finding, severities.get(finding.rule, finding.severity)))
    return kept


def _with_severity(finding: Finding, severity: Severity) -> Finding:
    if severity is Severity.ERROR and finding.confidence is not Confidence.HIGH:
        severity = Severity.WARNING  # An inferred finding is a warning at most.
    return replace(finding, severity=severity)
