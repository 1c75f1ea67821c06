"""GitLab's code quality report."""

from typing import TextIO

from compactlint.base.finding import Finding, Severity
from compactlint.base.outcome import Outcome
from compactlint.base.paths import relative
from compactlint.reports.json import write_json
from compactlint.reports.view import View
from compactlint.reports.wording import in_file, paragraph
from compactlint.suppressions.fingerprint import fingerprints

_SEVERITIES = {Severity.ERROR: "major", Severity.WARNING: "minor", Severity.ADVICE: "info"}


def write(outcome: Outcome, view: View, stream: TextIO) -> None:
    pairs = zip(outcome.annotations, fingerprints(outcome.annotations, view.root), strict=True)
    write_json([_issue(finding, fingerprint, view.root) for finding, fingerprint in pairs], stream)


def _issue(finding: Finding, fingerprint: str, root: str) -> dict[str, object]:
    location = in_file(finding.location)
    return {
        "check_name": finding.rule,
        "description": " ".join(paragraph(finding)),
        "severity": _SEVERITIES[finding.severity],
        "fingerprint": fingerprint,
        "location": {
            "path": relative(location.path, root),
            "lines": {"begin": location.line, "end": location.end_line},
        },
    }
