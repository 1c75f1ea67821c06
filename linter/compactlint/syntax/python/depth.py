"""Refuses text that would stall libcst's native parser or overflow its stack, which no handler could catch."""

import re

from msgspec import Struct

from compactlint.syntax.limits import MAX_CHAIN, MAX_NESTING, MAX_STATEMENT, TOO_CHAINED, TOO_LONG, TOO_NESTED
from compactlint.syntax.python.outline import Line
from compactlint.syntax.python.tokens import COMMENT, STRING

_LINKS = r"\b(?:and|or|not|if|for|lambda|await|yield)\b|[-+/%@&|^~.=]|\*\*?|<<|>>"
# Few files have a line long enough to need these, so they are compiled when used.
_TOKEN = rf"{COMMENT}|(?P<format>\b(?i:r?[ft]|[ft]r))?{STRING}|{_LINKS}|[,;()\[\]{{}}]"
_FIELD_TOKEN = rf"{_LINKS}|[,()\[\]{{}}]"
_FIELD = r"\{\{|\{(?:[^{}]++|\{[^{}]*+\})*+\}|\{[\s\S]*"
_CLAUSE_WEIGHT = 4  # a `lambda` takes several times an operator's share of the stack


class _Group(Struct):
    """The inside of one pair of brackets. Its height is an upper bound on the depth of its syntax tree."""

    links: int = 0  # in the item being read
    inner: int = 0  # the tallest group within that item
    tallest: int = 0  # of the items before it
    clauses: int = 0  # these hold commas, and chain all the same

    @property
    def height(self) -> int:
        return self.clauses + max(self.tallest, self.links + self.inner)


def excess(text: str, lines: list[Line]) -> str | None:
    """Which limit the lines pass, if any."""
    if lines[-1].end - lines[0].code > MAX_STATEMENT:
        return TOO_LONG
    branches: dict[int, int] = {}  # by indentation, the length of each `elif` or `case` chain that leads here
    for line in lines:
        chain = branches.get(line.indent, 0) + 1 if text.startswith(("elif", "else", "case "), line.code) else 0
        if chain or branches:
            branches = {indent: count for indent, count in branches.items() if indent < line.indent}
            branches.update({line.indent: chain} if chain else {})
        links = sum(branches.values())
        nesting, height = (0, 0) if _is_plainly_within(text, line, MAX_CHAIN - links) else _measure(text, line)
        if nesting > MAX_NESTING:
            return TOO_NESTED
        if height + links > MAX_CHAIN:
            return TOO_CHAINED
    return None


def _is_plainly_within(text: str, line: Line, height: int) -> bool:
    """Whether a line has too few characters, and too few brackets, to pass a limit."""
    length = line.end - line.code
    if length <= MAX_NESTING:
        return True
    brackets = sum(text.count(opener, line.code, line.end) for opener in "([{")
    return length * _CLAUSE_WEIGHT <= height * len("for") and brackets <= MAX_NESTING


def _measure(text: str, line: Line) -> tuple[int, int]:
    groups, nesting = [_Group()], 0
    for token in _tokens(text, line):
        group = groups[-1]
        if token in ",;":
            group.tallest, group.links, group.inner = max(group.tallest, group.links + group.inner), 0, 0
        elif token in "([{":
            group.links += 1
            nesting = max(nesting, len(groups))
            groups.append(_Group())
        elif token in ")]}" and len(groups) > 1:
            groups.pop()
            groups[-1].inner = max(groups[-1].inner, group.height)
        elif token in ("lambda", "for"):
            group.clauses += _CLAUSE_WEIGHT
        else:
            group.links += 1
    return nesting, sum(group.height for group in groups)


def _tokens(text: str, line: Line) -> list[str]:
    tokens = []
    for match in re.compile(_TOKEN).finditer(text, line.code, line.end):
        if match[0][0] != "#":
            tokens.append(match[0])
        if match["format"]:
            for field in re.findall(_FIELD, match[0]):
                tokens += re.findall(_FIELD_TOKEN, field) if field != "{{" else ()
    return tokens
