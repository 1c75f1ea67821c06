"""Where statements start and end, found without parsing them."""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from compactlint.base.source import ParseError, Source, Span
from compactlint.syntax.python.tokens import COMMENT, ESCAPE, STRING

_BLANK_LINES = re.compile(rf"(?:[ \t\f]*+(?:{COMMENT})?(?:\r\n?|\n|\Z))*+")
_INDENT = re.compile(r"[ \t\f]*+")
# Everything up to a line end, or to a bracket that does not hold a trifle.
_TRIFLE = r"""[(\[{][^"'#()\[\]{}\r\n]*+[)\]}]"""
_RUN = re.compile(rf"""(?:[^"'#()\[\]{{}}\\\r\n]++|{_TRIFLE}|{STRING}|{COMMENT}|{ESCAPE}|\\)*+""")
_DEFINITION = re.compile(r"[ \t\f]*+(?:async[\s\\]+)?(?P<keyword>def|class)[\s\\]+(?P<name>[^\s\\(\[:]+)")
_CLAUSE = re.compile(r"(?:else|elif|except|finally)\b")


class UnparsableError(Exception):
    def __init__(self, span: Span, reason: str) -> None:
        self.error = ParseError(span, reason)


class Line(Struct, frozen=True):
    """A logical line, from its indentation to just before its line end."""

    start: int
    code: int  # where the indentation ends
    end: int
    unclosed: int | None = None  # where a bracket opens that is never closed

    @property
    def indent(self) -> int:
        return self.code - self.start


class LineScanner:
    def __init__(self, text: str, end: int) -> None:
        self._text = text
        self._end = end
        self._unclosed: set[int] = set()  # remembered, so that many of them still take one pass

    def next_start(self, position: int) -> int:
        """The start of the next line that holds code."""
        return self._skip(_BLANK_LINES, position)

    def line_at(self, start: int) -> Line:
        text, end, run = self._text, self._end, _RUN.match
        position = code = self._skip(_INDENT, start)
        brackets: list[int] = []
        while (match := run(text, position, end)) and (position := match.end()) < end:
            if text[position] in "([{":
                brackets.append(position)
                if position in self._unclosed:
                    break
            elif text[position] in ")]}":
                del brackets[-1:]
            elif not brackets or _DEFINITION.match(text, position + 1, end):
                break
            position += 1
        if not brackets:
            return Line(start, code, position)
        self._unclosed.update(brackets)
        return Line(start, code, self._end_by_indentation(brackets[0], code - start), brackets[0])

    def _end_by_indentation(self, bracket: int, indent: int) -> int:
        """An unclosed bracket takes only the lines that are indented as its content."""
        text, position = self._text, bracket
        while (position := self._skip(_RUN, position)) < self._end:
            if text[position] not in "\r\n":
                position += 1
                continue
            start = self.next_start(position)
            code = self._skip(_INDENT, start)
            if code == self._end or (code - start <= indent and text[code] not in ")]}"):
                break
            position = code
        return position

    def _skip(self, pattern: re.Pattern[str], position: int) -> int:
        match = pattern.match(self._text, position, self._end)
        return match.end() if match else position


def regions(source: Source) -> Iterator[tuple[int, int]]:
    """The stretches that no statement can cross: a notebook's cells, or else the whole text."""
    return pairwise([*([offset for offset, _ in source.cells] or [0]), len(source.text)])


def logical_lines(text: str, start: int, end: int) -> list[Line]:
    scanner, lines = LineScanner(text, end), []
    while (start := scanner.next_start(start)) < end:
        line = scanner.line_at(start)
        # A form feed resets the indentation.
        lines.append(line if text[start] != "\f" else replace(line, start=text.rindex("\f", start, line.code) + 1))
        start = line.end
    return lines


def statements(text: str, lines: list[Line]) -> list[list[Line]]:
    """The lines of a block, grouped by statement; a statement has its decorators, clauses and inner blocks."""
    groups: list[list[Line]] = []
    indent = -1
    for line in lines:
        if not groups or (
            line.indent <= indent and text[groups[-1][-1].code] != "@" and not _CLAUSE.match(text, line.code)
        ):
            groups.append([])
            indent = line.indent
        groups[-1].append(line)
    return groups


class Definition(Struct, frozen=True):
    is_class: bool
    name: Span
    header: list[Line]  # the decorators, and the `def` or `class` line
    block: list[Line]


def definition(source: Source, statement: list[Line]) -> Definition | None:
    count = next((count for count, line in enumerate(statement, 1) if source.text[line.code] != "@"), 1)
    header = statement[count - 1]
    if not (match := _DEFINITION.match(source.text, header.code, header.end)):
        return None
    name = Span(source, *match.span("name"))
    return Definition(match["keyword"] == "class", name, statement[:count], statement[count:])


def find_comments(source: Source) -> list[Span]:
    string_or_comment = re.compile(rf"({COMMENT})|{STRING}")  # slow to compile, and few runs need it
    return [
        Span(source, *match.span())
        for start, end in regions(source)
        for match in string_or_comment.finditer(source.text, start, end)
        if match[1]
    ]
