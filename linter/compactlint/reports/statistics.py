"""How many findings each rule has, in place of the findings themselves."""

from collections import Counter, defaultdict
from typing import NamedTuple, TextIO

from compactlint.base.finding import Finding
from compactlint.base.outcome import Outcome
from compactlint.base.wording import listed
from compactlint.reports.json import VERSION, write_json
from compactlint.reports.summary import write_summary
from compactlint.reports.text import paint
from compactlint.reports.view import View


class _Row(NamedTuple):
    rule: str
    findings: int
    safe_fixes: int
    unsafe_fixes: int


def write_statistics(format: str, outcome: Outcome, view: View, stream: TextIO) -> None:
    rows = _rows(outcome)
    if format == "json":
        unchecked = Counter(one.rule for one in outcome.summary.unchecked)
        write_json({"version": VERSION, "statistics": [row._asdict() for row in rows], "unchecked": unchecked}, stream)
        return
    digits, letters = len(str(len(outcome.findings))), max((len(row.rule) for row in rows), default=0)
    for row in rows:
        kinds = {"a safe fix": row.safe_fixes, "an unsafe fix": row.unsafe_fixes}
        fixes = [f"{count} with {kind}" for kind, count in kinds.items() if count]
        name = f"{row.rule:{letters}}  {paint(listed(fixes), 'dim', view.color)}" if fixes else row.rule
        stream.write(f"{paint(f'{row.findings:{digits}}', 'bold', view.color)}  {name}\n")
    write_summary(outcome, view, stream)


def _rows(outcome: Outcome) -> list[_Row]:
    by_rule: dict[str, list[Finding]] = defaultdict(list)
    for finding in outcome.findings:
        by_rule[finding.rule].append(finding)
    rows = []
    for rule, findings in by_rule.items():
        safety = [finding.fix.is_safe for finding in findings if finding.fix]
        rows.append(_Row(rule, len(findings), safety.count(True), safety.count(False)))
    return sorted(rows, key=lambda row: (-row.findings, row.rule))
