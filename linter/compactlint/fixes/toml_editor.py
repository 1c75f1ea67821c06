"""What TOML adds to bracketed literals: tables under a header, arrays of them, and dotted keys."""

import re
from collections.abc import Iterator

from compactlint.base.intents import Data
from compactlint.fixes.editor import Editor
from compactlint.fixes.place import members
from compactlint.fixes.splices import Splice, UncertainError, insertion
from compactlint.syntax import ir
from compactlint.syntax.navigation import children, values_in

_KEY = re.compile(r"""[\w-]+|"[^"]*"|'[^']*'""")
_DOTTED = rf"(?:(?:{_KEY.pattern})[ \t]*\.[ \t]*)*"
_DOTTED_PREFIX = re.compile(rf"[ \t]*{_DOTTED}")
_DOTTED_ENDING = re.compile(rf"{_DOTTED}\Z")
_ARRAY_HEADER = re.compile(r"[ \t]*\[\[[^\r\n]*?\]\]")


def _is_inline(node: ir.Node) -> bool:
    if isinstance(node, ir.Sequence):
        return all(map(_is_inline, node.items[:1]))
    return not isinstance(node, ir.Mapping) or node.span.text.startswith("{")


def _last_offset(node: ir.Node) -> int:
    """Where the last value of a table ends, those of its sub-tables included."""
    values = values_in(node)
    return node.span.end if _is_inline(node) or not values else max(map(_last_offset, values))


class TomlEditor(Editor):
    def add_entries(self, entries: dict[str, Data]) -> list[Splice]:
        if _is_inline(self.node):
            return super().add_entries(entries)
        own_lines = [
            pair
            for pair in members(self.node)
            if isinstance(pair, ir.Pair) and _DOTTED_PREFIX.fullmatch(self.lines.before(pair.key.span.start))
        ]
        is_in_braces = any(isinstance(node, ir.Mapping) and _is_inline(node) for node in self.place.path)
        if is_in_braces or not own_lines:
            raise UncertainError  # the table is only implied, by dotted keys or the headers of others
        last = max(own_lines, key=lambda pair: pair.span.end)
        rows = self._rows(entries, self.lines.before(last.key.span.start))
        return [insertion(self.lines.end(last.span.end), rows)]

    def _rows(self, entries: dict[str, Data], prefix: str) -> str:
        indent = prefix.removesuffix(prefix.lstrip())
        rows = (self.writer.entry(name, data, indent, has_room=True) for name, data in entries.items())
        return "".join(self.style.newline + prefix + row for row in rows)

    def _header(self, table: ir.Node) -> re.Match[str]:
        if header := _ARRAY_HEADER.match(self.text, self.lines.start(table.span.start)):
            return header
        raise UncertainError

    def _top_of(self, table: ir.Node) -> int:
        start = self._header(table).start()
        earlier = (end for item in members(self.node) if (end := _last_offset(item)) < start)
        return self.lines.with_comments_above(start, max(earlier, default=0))

    def add_elements(self, elements: list[Data], *, first: bool) -> list[Splice]:
        if _is_inline(self.node):
            return super().add_elements(elements, first=first)
        tables, gap = members(self.node), self.style.newline * 2
        header, indent = self._header(tables[0])[0], self.lines.indent(_last_offset(tables[0]))
        new = [header + self._rows(data, indent) for data in elements if isinstance(data, dict)]
        if len(new) < len(elements):
            raise UncertainError
        if first:
            return [insertion(self._top_of(tables[0]), gap.join(new) + gap)]
        return [insertion(self.lines.end(_last_offset(tables[-1])), gap + gap.join(new))]

    def move_first(self, element: ir.Node) -> list[Splice]:
        if _is_inline(self.node):
            return super().move_first(element)
        end = self.lines.end(_last_offset(element))
        return self.lines.move_up(self._top_of(element), end, self._top_of(members(self.node)[0]))

    def replace(self, data: Data) -> list[Splice]:
        if not _is_inline(self.node):
            raise UncertainError
        return super().replace(data)

    def rename_key(self, name: str) -> list[Splice]:
        """Further headers and dotted keys repeat the key, and are renamed with it."""
        [first] = super().rename_key(name)
        repeats = self._repeats(self.node, depth=0)
        return [first, *(Splice(start, end, first.content) for start, end in repeats)]

    def _repeats(self, node: ir.Node, depth: int) -> Iterator[tuple[int, int]]:
        """Where a key stands in the dotted names of the keys that lie `depth` levels or more below it."""
        if isinstance(node, ir.Pair):
            start = node.key.span.start
            prefix = _DOTTED_ENDING.search(self.text, self.lines.start(start), start)
            steps = list(_KEY.finditer(self.text, *prefix.span())) if prefix else []
            if 0 < depth <= len(steps):
                yield steps[-depth].span()
            yield from self._repeats(node.value, depth + 1)
        elif not _is_inline(node):
            if isinstance(node, ir.Sequence) and len(node.items) > 1:
                raise UncertainError  # only the first header of an array has a node
            for child in children(node):
                yield from self._repeats(child, depth)
