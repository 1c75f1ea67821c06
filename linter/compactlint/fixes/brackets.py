"""Adds to and reorders a comma-separated list in brackets: arguments, arrays, objects, flow collections."""

import re
from collections.abc import Callable, Iterator
from typing import TypeAlias

from msgspec import Struct

from compactlint.base.families import DATA, JAVASCRIPT
from compactlint.base.source import Span
from compactlint.fixes.lines import Lines
from compactlint.fixes.place import members
from compactlint.fixes.splices import Splice, UncertainError, insertion
from compactlint.fixes.style import Style
from compactlint.syntax import ir
from compactlint.syntax.navigation import children

# Writes a new item, given the indentation of its line and whether it has that line to itself.
NewItem: TypeAlias = Callable[[str, bool], str]

_STRING = r""""(?:\\.|[^"\\])*"|'[^']*'"""
_END_OF_HOLDER = re.compile(r"(?: (?:as|satisfies) [\w.]+)?[)\]]")  # a mapping may hug its call or list


class _Item(Struct):
    """An item as written, with the parentheses and casts that its node leaves out."""

    start: int
    end: int
    comma: int | None = None

    @property
    def past_comma(self) -> int:
        return self.end if self.comma is None else self.comma + 1


class Brackets:
    def __init__(self, container: ir.Node, lines: Lines, style: Style) -> None:
        self._container = container
        self._lines = lines
        self._text = lines.text
        self._style = style
        self._items: list[_Item] = []
        self._open, self._close = self._scan()

    def _tokens(self) -> Iterator[tuple[int, int, str]]:
        """Members are skipped by their spans, so only the little that lies between them needs a lexer."""
        token = re.compile(rf"(?P<comment>{self._lines.comment})|\\(?=[\r\n])(?P<joint>)|{_STRING}|=>|\S")
        container = self._container
        offset = container.callee.span.end if isinstance(container, ir.Call) else container.span.start
        parts = [
            part.span
            for member in members(container)
            for part in (children(member) if isinstance(member, ir.Pair | ir.Spread) else [member])
            if container.span.covers(part.span)  # a YAML alias lies elsewhere
        ]
        last = Span(container.span.source, container.span.end, container.span.end)
        for part in [*sorted(parts, key=lambda span: span.start), last]:
            start, end = part.start, part.end
            for match in token.finditer(self._text, offset, max(start, offset)):
                if not match.lastgroup:
                    yield match.start(), match.end(), match[0]
            if end > max(start, offset):
                yield max(start, offset), end, ""
                offset = end

    def _scan(self) -> tuple[int, int]:
        openers, closers = ("([{<", ")]}>") if self._lines.source.family is JAVASCRIPT else ("([{", ")]}")
        tokens = self._tokens()
        opener = next((start for start, _, token in tokens if token in ("(", "[", "{", "")), None)
        if opener is None or self._text[opener] not in "([{":
            raise UncertainError
        depth, item = 0, None
        for start, end, token in tokens:
            depth += (token in tuple(openers)) - (token in tuple(closers))
            if depth < 0:
                if end != self._container.span.end:
                    break
                return opener, start
            if token == "," and depth == 0 and item:
                item.comma, item = start, None
            elif item:
                item.end = end
            else:
                self._items.append(item := _Item(start, end))
        raise UncertainError  # not one pair of brackets, as in a bare tuple

    def _index_of(self, node: ir.Node) -> int:
        for index, item in enumerate(self._items):
            if item.start <= node.span.start < item.end:
                return index
        raise UncertainError

    def _top_of(self, index: int) -> int:
        floor = self._items[index - 1].past_comma if index else self._open
        return self._lines.with_comments_above(self._items[index].start, floor)

    def add_before(self, member: ir.Node | None, new: list[NewItem]) -> list[Splice]:
        """Add ahead of a member, or with None ahead of all."""
        if not self._items:
            return self._fill(new)
        index = self._index_of(member) if member else 0
        start = self._items[index].start
        indent = self._lines.indent(start)
        if self._lines.is_first(start):
            rows = (f"{indent}{write(indent, True)},{self._style.newline}" for write in new)
            return [insertion(self._top_of(index), "".join(rows))]
        return [insertion(start, "".join(write(indent, False) + self._comma for write in new))]

    def append(self, new: list[NewItem]) -> list[Splice]:
        if not self._items:
            return self._fill(new)
        lines, last = self._lines, self._items[-1]
        if lines.is_first(last.start):
            return self._append_rows(new, lines.indent(last.start))
        addition = "".join(self._comma + write(lines.indent(last.end), False) for write in new)
        if self._would_overflow(addition):
            if lines.is_first(self._items[0].start):
                return self._append_rows(new, lines.indent(self._items[0].start))
            if self._can_unfold():
                return self._unfold(new)
        # A tuple of one has its comma by need, not by taste.
        was_single = self._is_tuple and len(self._items) == 1 and last.comma == last.end
        return [Splice(last.end, last.end + was_single, addition)]

    @property
    def _is_tuple(self) -> bool:
        return isinstance(self._container, ir.Sequence) and self._text[self._open] == "("

    @property
    def _comma(self) -> str:
        gap = self._text[self._items[0].end : self._items[1].start] if len(self._items) > 1 else ""
        return gap if gap in (",", ", ") else self._style.comma

    def _rows(self, new: list[NewItem], indent: str) -> str:
        return ",".join(self._style.newline + indent + write(indent, True) for write in new)

    def _append_rows(self, new: list[NewItem], indent: str) -> list[Splice]:
        lines, last = self._lines, self._items[-1]
        offset = lines.past_comments(last.past_comma) if lines.is_last(last.past_comma) else last.past_comma
        if last.comma is not None:
            return [insertion(offset, self._rows(new, indent) + ",")]
        if offset == last.end:
            return [insertion(offset, "," + self._rows(new, indent))]
        return [insertion(last.end, ","), insertion(offset, self._rows(new, indent))]

    def _fill(self, new: list[NewItem]) -> list[Splice]:
        lines, style, inside = self._lines, self._style, self._open + 1
        indent = lines.indent(self._open)
        if lines.is_last(inside):
            rows = self._rows(new, indent + style.indent) + "," * (style.has_trailing_commas or self._is_tuple)
            return [insertion(lines.end_of_content_before(self._close), rows)]
        body = style.comma.join(write(indent, False) for write in new) + "," * (self._is_tuple and len(new) == 1)
        if self._text[inside : self._close].strip():
            return [insertion(inside, body + " ")]  # ahead of a comment
        padding = style.padding(self._text[self._open] + self._text[self._close])
        return [Splice(inside, self._close, padding + body + padding)]

    def _would_overflow(self, addition: str) -> bool:
        end = self._items[-1].end
        length = self._lines.end(end) - self._lines.start(end) + len(addition)
        return self._lines.source.family is not DATA and length > self._style.width

    def _can_unfold(self) -> bool:
        """Whether a formatter would break this very list: it ends its line, and holds no comment or line break."""
        lines, after = self._lines, self._close + 1
        if isinstance(self._container, ir.Mapping) and (holder := _END_OF_HOLDER.match(self._text, after)):
            after = holder.end()
        ends_line = lines.is_last(after + self._text.startswith((",", ";"), after))
        return ends_line and not lines.are_apart(self._open, self._close) and not self._has_comments()

    def _gaps(self) -> list[tuple[int, int]]:
        ends = [self._open + 1, *(item.end for item in self._items)]
        return list(zip(ends, [*(item.start for item in self._items), self._close], strict=True))

    def _has_comments(self) -> bool:
        return any(self._text[start:end].strip(", \t\r\n") for start, end in self._gaps())

    def _unfold(self, new: list[NewItem]) -> list[Splice]:
        style, outer = self._style, self._lines.indent(self._open)
        inner = outer + style.indent
        first, *middle, last = self._gaps()
        ending = "," + self._rows(new, inner) + "," * style.has_trailing_commas + style.newline + outer
        return [
            Splice(*first, style.newline + inner),
            *(Splice(*gap, "," + style.newline + inner) for gap in middle),
            Splice(*last, ending),
        ]

    def move_first(self, element: ir.Node) -> list[Splice]:
        lines, text, index = self._lines, self._text, self._index_of(element)
        first, previous, item = self._items[0], self._items[index - 1], self._items[index]
        if lines.is_first(first.start) and lines.is_first(item.start) and lines.is_last(item.past_comma):
            top, end = self._top_of(index), lines.past_comments(item.past_comma)
            if item.comma is not None or previous.comma is None:
                return lines.move_up(top, end, self._top_of(0))
            # The comma passes from the new last element to the old one.
            moved = lines.move_up(top, end, self._top_of(0), f"{text[top : item.end]},{text[item.end : end]}")
            return [*moved, Splice(previous.comma, previous.comma + 1, "")]
        if self._has_comments():
            raise UncertainError  # on a shared line, it isn't clear whose they are
        moved_text = text[item.start : item.end] + text[previous.end : item.start]
        return [insertion(first.start, moved_text), Splice(previous.end, item.end, "")]
