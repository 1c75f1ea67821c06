"""One line for each finding, in the form that compilers use and editors know."""

from typing import TextIO

from compactlint.base.outcome import Outcome
from compactlint.reports.summary import write_summary
from compactlint.reports.text import SEVERITY_COLORS, paint
from compactlint.reports.view import View
from compactlint.reports.wording import headline


def write(outcome: Outcome, view: View, stream: TextIO) -> None:
    for finding in outcome.findings:
        place = paint(view.place(finding.location), "bold", view.color)
        severity = paint(finding.severity, f"bold {SEVERITY_COLORS[finding.severity]}", view.color)
        rule = paint(f"[{finding.rule}]", "dim", view.color)
        stream.write(f"{place}: {severity}: {headline(finding)} {rule}\n")
    write_summary(outcome, view, stream)
