"""A rule's page, and the list of rules."""

from collections.abc import Iterable
from typing import TextIO

from rich.console import Console
from rich.markdown import Markdown
from rich.theme import Theme

from compactlint.base.finding import Severity
from compactlint.base.rule import Rule
from compactlint.reports.page import QUIET, Page
from compactlint.reports.text import CODE, SEVERITY_COLORS
from compactlint.reports.view import View

_WIDEST_PAGE = 100
_HEADINGS = {Severity.ERROR: "Errors", Severity.WARNING: "Warnings", Severity.ADVICE: "Advice (off until selected)"}
# No backgrounds, which would suit either a light terminal or a dark one.
_THEME = Theme({"markdown.code": CODE, "markdown.h2": "bold", "markdown.h3": "bold", "markdown.link_url": "underline"})


def write_rule_page(rule: Rule, view: View, stream: TextIO) -> None:
    page = Page(view, stream)
    severity = f"{rule.severity}, off until selected" if rule.severity is Severity.ADVICE else rule.severity
    page.line((rule.name, "bold"), (" · ", QUIET), (severity, SEVERITY_COLORS[rule.severity]))
    page.line()
    if not view.color:  # without styles, Markdown's own marks say more than its rendering
        stream.write(rule.page + "\n")
        return
    console = Console(width=min(page.width, _WIDEST_PAGE), theme=_THEME)
    markdown = Markdown(rule.page, code_theme="ansi_light", hyperlinks=False)
    was_blank = False
    for segments in console.render_lines(markdown, pad=False):
        is_blank = not any(segment.text.strip() for segment in segments)
        if not (is_blank and was_blank):
            page.line(*((segment.text, str(segment.style or "")) for segment in segments))
        was_blank = is_blank


def write_rule_list(rules: Iterable[Rule], view: View, stream: TextIO) -> None:
    page = Page(view, stream)
    ordered = sorted(rules, key=lambda rule: rule.name)
    column = max((len(rule.name) for rule in ordered), default=0)
    for severity, heading in _HEADINGS.items():
        if group := [rule for rule in ordered if rule.severity is severity]:
            page.line((heading, f"bold {SEVERITY_COLORS[severity]}"))
            for rule in group:
                page.paragraph(page.prose(rule.summary), (f"  {rule.name:{column}}  ", "bold"))
            page.line()
    page.paragraph(page.prose("`compactlint explain RULE` shows a rule's page.", QUIET))
