"""Everything that a run found, for programs. `docs/output.md` states the contract."""

import json
from collections.abc import Iterable
from typing import TextIO

from compactlint.base.finding import Finding, Fix
from compactlint.base.outcome import Notice, Outcome, Summary
from compactlint.base.paths import relative
from compactlint.base.source import Location
from compactlint.reports.view import View

VERSION = 1


def write(outcome: Outcome, view: View, stream: TextIO) -> None:
    findings = [_finding(finding, view) for finding in outcome.findings]
    write_json({"version": VERSION, "findings": findings, "summary": _summary(outcome.summary, view)}, stream)


def write_json(document: object, stream: TextIO) -> None:
    """In ASCII, which any stream can take and no terminal obeys."""
    stream.write(json.dumps(document, indent=2) + "\n")


def location_fields(location: Location, view: View) -> dict[str, object]:
    return {
        "path": relative(location.path, view.cwd),
        **({} if location.cell is None else {"cell": location.cell}),
        "line": location.line,
        "column": location.column,
        "end_line": location.end_line,
        "end_column": location.end_column,
    }


def _finding(finding: Finding, view: View) -> dict[str, object]:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "confidence": finding.confidence,
        "message": finding.message,
        "cost": finding.cost,
        "help": finding.help,
        **location_fields(finding.location, view),
        "count": finding.count,
        "related": [{**location_fields(each.location, view), "message": each.message} for each in finding.related],
        "fix": finding.fix and _fix(finding.fix, view),
    }


def _unchecked(one: Finding, view: View) -> dict[str, object]:
    request = location_fields(one.locations[-1], view)
    return {"rule": one.rule, "reason": one.message, **location_fields(one.location, view), "request": request}


def _fix(fix: Fix, view: View) -> dict[str, object]:
    edits = [{**location_fields(edit.location, view), "content": edit.content} for edit in fix.edits]
    return {"title": fix.title, "safe": fix.is_safe, "edits": edits}


def _summary(summary: Summary, view: View) -> dict[str, object]:
    def notices(entries: Iterable[Notice]) -> list[dict[str, str]]:
        return [{"path": relative(notice.path, view.cwd), "message": notice.message} for notice in entries]

    return {
        "files": summary.files,
        "requests": summary.requests,
        "partly_checked": summary.partly_checked,
        "suppressed": summary.suppressed,
        "baselined": summary.baselined,
        "unchecked": [_unchecked(one, view) for one in summary.unchecked],
        "skipped": notices(summary.skipped),
        "cut_short": notices(summary.cut_short),
        "errors": notices(summary.errors),
        "stale_baseline": notices(summary.stale_baseline),
        "fixed": [_finding(finding, view) for finding in summary.fixed],
    }
