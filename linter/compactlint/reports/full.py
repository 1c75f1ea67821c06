"""The default report, for people: each finding with its code, then the summary."""

from typing import TextIO

from compactlint.base.outcome import Outcome
from compactlint.reports.summary import write_summary
from compactlint.reports.view import View


def write(outcome: Outcome, view: View, stream: TextIO) -> None:
    if outcome.findings:  # a clean run need not wait for rich
        from compactlint.reports.frame import draw_finding
        from compactlint.reports.page import Page

        page = Page(view, stream)
        for finding in outcome.findings:
            draw_finding(finding, page)
    write_summary(outcome, view, stream)
