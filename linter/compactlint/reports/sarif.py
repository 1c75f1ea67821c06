"""SARIF 2.1.0, with what GitHub's code scanning requires."""

import os
from collections import defaultdict
from typing import TextIO
from urllib.parse import quote

from compactlint import __version__
from compactlint.base.finding import Finding, Fix, Severity
from compactlint.base.outcome import Outcome, Summary
from compactlint.base.paths import relative
from compactlint.base.registry import load_rule
from compactlint.base.rule import Rule
from compactlint.base.source import Location
from compactlint.reports.json import write_json
from compactlint.reports.text import plain
from compactlint.reports.view import View
from compactlint.reports.wording import in_cell, in_file, paragraph
from compactlint.suppressions.fingerprint import fingerprints

_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.ADVICE: "note"}
_LONGEST_DESCRIPTION = 1024


def write(outcome: Outcome, view: View, stream: TextIO) -> None:
    names = sorted({finding.rule for finding in outcome.annotations})
    driver = {"name": "compactlint", "version": __version__, "rules": [_rule(load_rule(name)) for name in names]}
    pairs = zip(outcome.annotations, fingerprints(outcome.annotations, view.root), strict=True)
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "invocations": [_invocation(outcome.summary, view.root)],
        "results": [_result(finding, fingerprint, view.root) for finding, fingerprint in pairs],
    }
    write_json({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}, stream)


def _rule(rule: Rule) -> dict[str, object]:
    prose = [" ".join(block.split()) for block in rule.page.split("\n\n") if not block.startswith("#")]
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": " ".join(prose[:2])[:_LONGEST_DESCRIPTION]},
        "help": {"text": rule.page, "markdown": rule.page},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
    }


def _invocation(summary: Summary, root: str) -> dict[str, object]:
    notices = {"error": summary.errors, "warning": summary.cut_short, "note": summary.stale_baseline}
    return {
        "executionSuccessful": not summary.errors,
        "toolExecutionNotifications": [
            {
                "level": level,
                "message": _message(plain(notice.message)),
                "locations": [{"physicalLocation": _artifact(notice.path, root)}],
            }
            for level, entries in notices.items()
            for notice in entries
        ],
    }


def _result(finding: Finding, fingerprint: str, root: str) -> dict[str, object]:
    result: dict[str, object] = {
        "ruleId": finding.rule,
        "level": _LEVELS[finding.severity],
        "message": _message("\n".join(paragraph(finding))),
        "locations": [_location(finding.location, root)],
        "relatedLocations": [
            {
                "id": number,
                **_location(related.location, root),
                "message": _message(in_cell(related.location) + plain(related.message)),
            }
            for number, related in enumerate(finding.related, 1)
        ],
        "partialFingerprints": {"compactlint/v1": fingerprint},
        "occurrenceCount": finding.count,
        "properties": {"confidence": finding.confidence},
    }
    # An edit inside a notebook's cell is no edit of the file's own text.
    if finding.fix and all(edit.location.cell is None for edit in finding.fix.edits):
        result["fixes"] = [_fix(finding.fix, root)]
    return result


def _fix(fix: Fix, root: str) -> dict[str, object]:
    by_path = defaultdict(list)
    for edit in fix.edits:
        inserted = {"insertedContent": {"text": edit.content}} if edit.content else {}
        by_path[edit.location.path].append({"deletedRegion": _region(edit.location), **inserted})
    return {
        "description": _message(plain(fix.title)),
        "artifactChanges": [{**_artifact(path, root), "replacements": edits} for path, edits in by_path.items()],
        "properties": {"safe": fix.is_safe},
    }


def _message(text: str) -> dict[str, str]:
    """SARIF reads `{0}` as a placeholder and `[text](target)` as a link."""
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "] (")}


def _location(location: Location, root: str) -> dict[str, object]:
    return {"physicalLocation": {**_artifact(location.path, root), "region": _region(in_file(location))}}


def _artifact(path: str, root: str) -> dict[str, object]:
    return {"artifactLocation": {"uri": quote(os.fsencode(relative(path, root)))}}


def _region(location: Location) -> dict[str, int]:
    return {
        "startLine": location.line,
        "startColumn": location.column,
        "endLine": location.end_line,
        "endColumn": location.end_column,
    }
