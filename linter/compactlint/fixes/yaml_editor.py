"""What YAML adds to bracketed literals: blocks, unquoted scalars and anchors."""

import re

from compactlint.base.intents import Data
from compactlint.base.source import Span
from compactlint.fixes.editor import Editor
from compactlint.fixes.lines import LINE_BREAK, reindent
from compactlint.fixes.place import Place, is_string, members
from compactlint.fixes.prose import known_text, lead_in
from compactlint.fixes.splices import Splice, UncertainError, insertion
from compactlint.fixes.strings import can_stand_as_is, is_plain_yaml
from compactlint.syntax import ir
from compactlint.syntax.navigation import children

_ANCHOR = re.compile(r"&([^\s,\[\]{}]+)(?:\s+|!\S*|#[^\r\n]*)*\Z")
_TAG = re.compile(r"(?<![^\s\[{,])!\S*(?:\s+|&\S+|#[^\r\n]*)*\Z")


class YamlEditor(Editor):
    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self._start, self._end = self.node.span.start, self.node.span.end
        self._column = " " * len(self.lines.before(self._start))
        self._start_of_line_above = self.lines.start(max(self.lines.start(self._start) - 1, 0))

    def _is_block(self, node: ir.Node) -> bool:
        return isinstance(node, ir.Mapping | ir.Sequence) and self.text[node.span.start] not in "[{"

    @property
    def _is_in_flow(self) -> bool:
        collections = (node for node in self.place.path if isinstance(node, ir.Mapping | ir.Sequence))
        return any(not self._is_block(node) for node in collections if node is not self.node)

    def _refuse_if_aliased(self) -> None:
        """An alias may use the value for something else, which a new value would break."""
        anchor = _ANCHOR.search(self.text, self._start_of_line_above, self._start)
        if anchor and re.search(rf"\*{re.escape(anchor[1])}(?![^\s,\]}}])", self.text):
            raise UncertainError

    def add_entries(self, entries: dict[str, Data]) -> list[Splice]:
        return self._append_block(entries) if self._is_block(self.node) else super().add_entries(entries)

    def add_elements(self, elements: list[Data], *, first: bool) -> list[Splice]:
        if not self._is_block(self.node):
            return super().add_elements(elements, first=first)
        if not first:
            return self._append_block(elements)
        rows = self._column + self._block(elements, self._column) + self.style.newline
        return [insertion(self._top_of_first(), rows)]

    def _append_block(self, data: list[Data] | dict[str, Data]) -> list[Splice]:
        if self._is_in_flow:
            raise UncertainError  # a lone pair inside a flow list
        rows = self.style.newline + self._column + self._block(data, self._column)
        return [insertion(self.lines.end(self._end), rows)]

    def _top_of_first(self) -> int:
        if not self.lines.is_first(self._start):
            raise UncertainError  # it shares a line with the dash of an outer list
        return self.lines.with_comments_above(self._start, self.place.path[-2:][0].span.start)

    def move_first(self, element: ir.Node) -> list[Splice]:
        if re.search(r"[\s\[,]\*\S", element.span.text) or members(self.node).count(element) > 1:
            raise UncertainError  # an alias must stay below its anchor
        if not self._is_block(self.node):
            return super().move_first(element)
        lines = self.lines
        dashes = re.compile(rf"(?<=[\r\n]){self._column}-(?!\S)").finditer(self.text, self._start, element.span.start)
        dash = max((match.start() for match in dashes), default=None)
        if dash is None:
            raise UncertainError
        floor = max([self._start, *(item.span.end for item in members(self.node) if item.span.start < dash)])
        top = lines.with_comments_above(dash, floor)
        return lines.move_up(top, lines.end(element.span.end), self._top_of_first())

    def replace(self, data: Data) -> list[Splice]:
        self._refuse_if_aliased()
        if isinstance(data, list | dict) and _TAG.search(self.text, self._start_of_line_above, self._start):
            raise UncertainError  # the tag would not fit the new value
        parent = self.place.parent
        if self._is_in_flow or not self._wants_block(data):
            return self._replace_in_line(self._flow(data))
        if not isinstance(parent, ir.Pair):
            return [Splice(self._start, self._end, self._block(data, self._column))]
        indent = self._below(" " * len(self.lines.before(parent.key.span.start)), data)
        block = indent + self._block(data, indent)
        if self.lines.is_first(self._start):
            return [Splice(self.lines.start(self._start), self._end, block)]
        # The value leaves the key's line, and a comment there stays.
        after_key, line_end = len(self.text[: self._start].rstrip()), self.lines.end(self._end)
        return [Splice(after_key, line_end, self.text[self._end : line_end] + self.style.newline + block)]

    def _replace_in_line(self, code: str) -> list[Splice]:
        parent = self.place.parent
        if isinstance(parent, ir.Pair) and self._start == self._end:  # `key:` with no value
            return [insertion(self.text.index(":", parent.key.span.end) + 1, " " + code)]
        if isinstance(parent, ir.Pair) and self.text.startswith("- ", self._start):
            code = self.style.indent + code  # the dashes may have stood level with their key
        return [Splice(self._start, self._end, code)]

    def _flow(self, data: Data) -> str:
        if self._needs_block(data):
            raise UncertainError
        return self.writer.value(data, self._column, has_room=False)

    def _needs_block(self, data: Data) -> bool:
        """Whether it holds copied code that would read differently between brackets."""
        match data:
            case Span(text=code):
                is_delimited = code.startswith(("[", "{", '"', "'"))
                return bool(LINE_BREAK.search(code) or (not is_delimited and re.search(r"[,\[\]{}?]|: |^- ", code)))
            case list() | dict():
                return any(map(self._needs_block, data.values() if isinstance(data, dict) else data))
        return False

    def _wants_block(self, data: Data) -> bool:
        if isinstance(data, Span):
            return bool(re.match(r"-\s|[^\s\"'\[{|>][^\r\n]*:(?!\S)", data.text))
        if not data or not isinstance(data, list | dict):
            return False
        return self._needs_block(data) or self.style.expands(ir.Mapping if isinstance(data, dict) else ir.Sequence)

    def _below(self, key_indent: str, data: Data) -> str:
        is_list = isinstance(data, list) or (isinstance(data, Span) and data.text.startswith("-"))
        return key_indent + self.style.indent * (not is_list or self.style.indents_dashes)

    def _block(self, data: Data, indent: str) -> str:
        """Block syntax, for a first line that already stands at `indent`."""
        if isinstance(data, Span):
            return reindent(data.text, " " * len(self.lines.before(data.start)), indent)
        if isinstance(data, dict):
            rows = [self.writer.key(name) + ":" + self._after_key(value, indent) for name, value in data.items()]
        elif isinstance(data, list):
            rows = ["- " + self._after_dash(value, indent + "  ") for value in data]
        else:
            raise UncertainError
        return (self.style.newline + indent).join(rows)

    def _after_key(self, data: Data, indent: str) -> str:
        if not self._wants_block(data):
            return " " + self.writer.value(data, indent, has_room=False)
        return self.style.newline + self._below(indent, data) + self._block(data, self._below(indent, data))

    def _after_dash(self, data: Data, indent: str) -> str:
        is_like_siblings = bool(data) and isinstance(data, dict) and any(map(self._is_block, children(self.node)))
        if is_like_siblings or self._wants_block(data):
            return self._block(data, indent)
        return self.writer.value(data, indent, has_room=False)

    def append_text(self, sentence: str) -> list[Splice]:
        self._refuse_if_aliased()
        source, indicator = self.lines.source, self.text[self._start : self._start + 1]
        if not is_string(self.node) or indicator in ("'", '"'):
            return super().append_text(sentence)
        if indicator in ("|", ">"):
            indents = re.findall(r"[\r\n]( *)(?=[^\r\n ])", self.text[self._start : self._end])
            if indents and can_stand_as_is(sentence, source) and sentence == sentence.strip():
                return [insertion(self.lines.end(self._end), self.style.newline + min(indents) + sentence)]
            return self.rewrite_with(sentence)
        addition = lead_in(known_text(self.node), sentence) + sentence
        # Commas end a plain scalar only between brackets.
        if is_plain_yaml("a" + (addition if self._is_in_flow else re.sub("[,;]", "", addition)), source):
            return [insertion(self._end, addition)]
        return self.rewrite_with(sentence)
