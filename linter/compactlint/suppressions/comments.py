"""Ignore comments: `compactlint: ignore[rule, other-rule] reason`."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator

from msgspec import Struct

from compactlint.base.finding import Finding
from compactlint.base.registry import rule_names
from compactlint.base.source import Location, Span

_DIRECTIVE = re.compile(
    r"(?:^|[#/*])\s*(?P<directive>compactlint:\s*ignore\b(?:\s*\[(?P<rules>[^\]\r\n]*)\])?)", re.MULTILINE
)
_RULE_NAME = re.compile(r"[^\s,]+")
_REST_OF_LINE = re.compile(r"[^\r\n]+")


class Directive(Struct, frozen=True):
    """One rule's name in an ignore comment."""

    rule: str  # empty when the comment names none
    span: Span
    line: int  # the line that it applies to
    is_trailing: bool


class Suppression(Struct, frozen=True):
    rule: str
    line: int
    is_trailing: bool
    if_unused: Finding  # made while the source is at hand, so that a cached run reads nothing

    def silences(self, rule: str, place: Location) -> bool:
        if rule != self.rule or place.cell != self.if_unused.location.cell:
            return False
        # A formatter that wraps a line leaves its trailing comment on any of the pieces.
        return place.line <= self.line <= (place.end_line if self.is_trailing else place.line)


def directives_in(comments: list[Span]) -> Iterator[Directive]:
    """A comment on a line of its own applies to the next line that is not one too."""
    own_lines = {}
    for comment in comments:
        if not _is_trailing(comment):
            place = comment.location
            own_lines[place.cell, place.line] = place.end_line
    for comment in comments:
        for match in _DIRECTIVE.finditer(comment.text):
            place, is_trailing = comment.location, _is_trailing(comment)
            line = place.line
            while (place.cell, line) in own_lines:
                line = own_lines[place.cell, line] + 1
            names = list(_RULE_NAME.finditer(comment.text, *match.span("rules"))) if match["rules"] else []
            for rule, (start, end) in [(name[0], name.span()) for name in names] or [("", match.span("directive"))]:
                span = Span(comment.source, comment.start + start, comment.start + end)
                yield Directive(rule, span, line, is_trailing)


def _is_trailing(comment: Span) -> bool:
    """Whether code shares a line with the comment."""
    source, place = comment.source, comment.location
    before = source.text[comment.start - place.column + 1 : comment.start]
    after = _REST_OF_LINE.match(source.text, comment.end)
    # A pair of braces around it is how JSX holds a comment.
    return (before.strip(), after[0].strip() if after else "") not in (("", ""), ("{", "}"))


def apply_suppressions(
    findings: Iterable[Finding], suppressions: Iterable[Suppression]
) -> tuple[list[Finding], list[Finding], list[Suppression]]:
    """The findings that stay, those that were silenced, and the suppressions that silenced none."""
    unused = dict.fromkeys(suppressions)
    by_place = defaultdict(list)
    for suppression in unused:
        by_place[suppression.if_unused.location.path, suppression.line].append(suppression)
    kept: list[Finding] = []
    silenced: list[Finding] = []
    for finding in findings:
        used = [
            suppression
            for place in finding.lines_of_fault
            for line in range(place.line, place.end_line + 1)
            for suppression in by_place.get((place.path, line), ())
            if suppression.silences(finding.rule, place)
        ]
        (silenced if used else kept).append(finding)
        for suppression in used:
            unused.pop(suppression, None)
    return kept, silenced, list(unused)


def dead_comments(unused: list[Suppression], rules_run: Callable[[str], Container[str]]) -> list[Finding]:
    """The findings for unused suppressions. Naming `unused-suppression` too keeps a line's comment on purpose."""
    excused = {_target(suppression) for suppression in unused if suppression.rule == suppression.if_unused.rule}
    return [
        suppression.if_unused
        for suppression in unused
        if suppression.if_unused.rule in (rules := rules_run(suppression.if_unused.location.path))
        and _target(suppression) not in excused
        and (suppression.rule in rules or suppression.rule not in rule_names())
    ]


def _target(suppression: Suppression) -> tuple[str, int | None, int]:
    comment = suppression.if_unused.location
    return (comment.path, comment.cell, suppression.line)
