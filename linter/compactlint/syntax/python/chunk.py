"""Parses some lines of a module with libcst, and knows where each node lies in the source."""

import re
from typing import Any

from msgspec import Struct

from compactlint.base.source import ParseError, Source, Span
from compactlint.syntax.python.depth import excess
from compactlint.syntax.python.outline import Line
from compactlint.syntax.python.parser import CodegenState, cst

_OPENER = "if 1:\n"  # lets indented lines parse where they stand
_LONE_RETURN = re.compile(r"\r(?!\n)")
_UNRECORDED = frozenset({cst.LeftParen, cst.FormattedStringText, cst.TemplatedStringText})  # libcst marks no range


class UnparsableError(Exception):
    def __init__(self, span: Span, reason: str) -> None:
        self.error = ParseError(span, reason)


class _Positions(CodegenState):
    """Records offsets while libcst prints a tree, several times faster than its `PositionProvider`.

    Each token is looked up in the text, because the printed whitespace is not always the original.
    """

    def __init__(self, text: str) -> None:
        super().__init__(default_indent="", default_newline="\n")
        self.ranges: dict[int, tuple[int, int]] = {}
        self._text = text
        self._starts: list[int] = []
        self._end = 0
        self._open: list[tuple[cst.CSTNode, int, cst.CSTNode | None]] = []

    def add_indent_tokens(self) -> None:
        pass

    def add_token(self, value: str) -> None:
        if value and not value.isspace() and (start := self._text.find(value, self._end)) >= 0:
            self._starts.append(start)
            self._end = start + len(value)

    def before_codegen(self, node: Any) -> None:
        if (kind := type(node)) not in _UNRECORDED:
            return
        if kind is cst.LeftParen:
            start = self._text.find("(", self._end)
            self.ranges[id(node)] = (start, start + 1)
        else:
            self.ranges[id(node)] = (self._end, self._end + len(node.value))

    def after_codegen(self, node: cst.CSTNode) -> None:
        if type(node) is cst.RightParen:
            self.ranges[id(node)] = (self._end - 1, self._end)

    def record_syntactic_position(
        self, node: cst.CSTNode, *, start_node: cst.CSTNode | None = None, end_node: cst.CSTNode | None = None
    ) -> Any:
        self._open.append((node, len(self._starts), end_node))
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, *error: object) -> None:
        node, first, end_node = self._open.pop()
        start = self._starts[first] if first < len(self._starts) else self._end
        ending = self.ranges.get(id(end_node))  # a block ends with its last statement, before any comment
        self.ranges[id(node)] = (start, ending[1] if ending else self._end)


class Chunk(Struct, frozen=True):
    source: Source
    statements: list[cst.CSTNode]
    ranges: dict[int, tuple[int, int]]  # by node id, in the parsed text
    shift: int  # from the parsed text to the source

    def span(self, node: cst.CSTNode) -> Span:
        start, end = self.ranges[id(node)]
        return Span(self.source, start + self.shift, end + self.shift)


def parse_chunk(source: Source, lines: list[Line], ending: str = "") -> Chunk:
    """Parses whole statements, or a header with an ending that completes it. Raises `UnparsableError`."""
    first, last = lines[0], lines[-1]
    for line in lines:
        if line.unclosed is not None:
            bracket = Span(source, line.unclosed, line.unclosed + 1)
            raise UnparsableError(bracket, f"`{bracket.text}` is never closed")
    if reason := excess(source.text, lines):
        raise UnparsableError(Span(source, first.code, last.end), reason)
    opener = _OPENER if first.indent else ""
    text = _LONE_RETURN.sub("\n", f"{opener}{source.text[first.start : last.end]}{ending}\n")
    shift = first.start - len(opener)
    try:
        module = cst.parse_module(text)
    except (cst.ParserSyntaxError, cst.CSTValidationError, cst.CSTLogicError, SyntaxError, UnicodeError) as error:
        raise UnparsableError(_blame(source, lines, error, text, shift), "invalid syntax") from error
    positions = _Positions(text)
    module._codegen(positions)
    statements: list[cst.CSTNode] = [*module.body]
    if opener:
        statements[:1] = cst.ensure_type(statements[0], cst.If).body.body
    return Chunk(source, statements, positions.ranges, shift)


def _blame(source: Source, lines: list[Line], error: Exception, text: str, shift: int) -> Span:
    """The logical line that libcst gave up on, or all of them when it does not say."""
    if not (isinstance(error, cst.ParserSyntaxError) and error.message.startswith("parser error")):
        return Span(source, lines[0].code, lines[-1].end)
    # The position is that of the token after the offending one.
    offset = shift + sum(len(row) + 1 for row in text.split("\n")[: error.raw_line - 1]) + error.raw_column
    line = next((line for line in reversed(lines) if line.code < offset), lines[0])
    return Span(source, line.code, line.end)
