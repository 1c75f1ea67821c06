"""The habits of a file's author, read from the code nearest to an edit."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import TypeVar

from compactlint.base.families import DATA, PYTHON
from compactlint.base.source import Language
from compactlint.fixes.lines import Lines
from compactlint.fixes.place import Place, is_string
from compactlint.syntax import ir
from compactlint.syntax.navigation import children, values_in

_T = TypeVar("_T")
_NEIGHBOURS = 400
_NEARBY_CHARACTERS = 4000
_USUAL_WIDTHS = (88, 100, 120)
_ONE_LINE_QUOTE = re.compile(r"""[rRuUfF]*(["'])(?!\1\1)""")
_GROUPED_NUMBER = re.compile(r"\b\d{1,3}(?:_\d{3})+\b")


def _nearest(evidence: Iterable[_T], default: _T) -> _T:
    return next(iter(evidence), default)


class Style:
    def __init__(self, place: Place, lines: Lines) -> None:
        self._place = place
        self._lines = lines
        self._language = lines.source.language
        self._offset = place.node.span.start
        self.newline = lines.newline(self._offset)

    @cached_property
    def _nodes(self) -> list[ir.Node]:
        return [self._place.node, *islice(self._place.neighbours(), _NEIGHBOURS)]

    @cached_property
    def _nearby_text(self) -> str:
        return self._lines.text[max(self._offset - _NEARBY_CHARACTERS, 0) : self._offset + _NEARBY_CHARACTERS]

    @cached_property
    def _pairs(self) -> list[ir.Pair]:
        entries = (entry for node in self._nodes if isinstance(node, ir.Mapping) for entry in node.entries)
        return [entry for entry in entries if isinstance(entry, ir.Pair) and entry.key.span != entry.value.span]

    def _bracketed(self, brackets: str, *, multiline: bool) -> Iterator[ir.Node]:
        for node in self._nodes:
            if isinstance(node, ir.Mapping | ir.Sequence) and next(children(node), None):
                text, start, end = self._lines.text, node.span.start, node.span.end
                if text[start] + text[end - 1] in brackets.split() and self._lines.is_last(start + 1) == multiline:
                    yield node

    @cached_property
    def quote(self) -> str:
        """The quote around string values; in YAML it may be none."""
        if self._language is Language.JSON:
            return '"'
        keys = {node.key for node in self._nodes if isinstance(node, ir.Pair)}
        for node in self._nodes:
            if is_string(node):
                if match := _ONE_LINE_QUOTE.match(self._lines.text, node.span.start, node.span.end):
                    return match[1]
                if self._language is Language.YAML and node not in keys and node.span.text[:1].isalnum():
                    return ""
        if self._language is Language.YAML:
            return ""
        return max("\"'", key=self._nearby_text.count)

    @cached_property
    def quotes_keys(self) -> bool:
        if self._language.family is PYTHON or self._language is Language.JSON:
            return True
        # A key that cannot go bare says nothing about taste.
        free = (pair.key for pair in self._pairs if isinstance(pair.key, ir.Constant))
        return _nearest((key.span.text[0] in "\"'" for key in free if str(key.value).isidentifier()), False)

    @cached_property
    def colon(self) -> str:
        """What stands between a key and its value."""
        if self._language is Language.YAML:
            return ": "
        gaps = (self._lines.text[pair.key.span.end : pair.value.span.start] for pair in self._pairs)
        return _nearest(
            (gap for gap in gaps if re.fullmatch(" ?[:=] ?", gap)), " = " if self._language is Language.TOML else ": "
        )

    @property
    def comma(self) -> str:
        return ", " if self.colon.endswith(" ") else ","

    def padding(self, brackets: str) -> str:
        """The space just inside brackets on one line."""
        usual = brackets == "{}" and self._language.family is not PYTHON and self.comma != ","
        examples = self._bracketed(brackets, multiline=False)
        return " " * _nearest((self._lines.text[node.span.start + 1] == " " for node in examples), usual)

    @cached_property
    def has_trailing_commas(self) -> bool:
        ending = re.compile(rf",(?:\s|{self._lines.comment})*+.\Z")
        examples = self._bracketed("{} []", multiline=True)
        return _nearest((bool(ending.search(node.span.text)) for node in examples), self._language.family is not DATA)

    @cached_property
    def indent(self) -> str:
        """One level of indentation."""
        lines = self._lines
        for node in self._nodes:
            for child in islice(children(node), 1) if isinstance(node, ir.Mapping | ir.Sequence) else ():
                outer = self._outer_indent(node)
                inner = lines.indent(child.span.start)
                if lines.is_first(child.span.start) and inner.startswith(outer) and inner != outer:
                    return inner[len(outer) :]
        indents = re.findall(r"[\r\n]([ \t]+)(?=[^\s*])", self._nearby_text)
        return min(indents, key=len, default="    " if self._language.family is PYTHON else "  ")

    def _outer_indent(self, node: ir.Node) -> str:
        for pair in self._pairs if self._language is Language.YAML else ():
            if pair.value is node:
                return " " * len(self._lines.before(pair.key.span.start))
        return self._lines.indent(node.span.start)

    @cached_property
    def groups_digits(self) -> bool:
        numbers = (node for node in self._nodes if isinstance(node, ir.Constant) and type(node.value) is int)
        long = (node.span.text for node in numbers if len(node.span.text) > 4)
        in_file = self._language.family is not DATA and bool(_GROUPED_NUMBER.search(self._nearby_text))
        return _nearest(("_" in text for text in long), in_file)

    @cached_property
    def width(self) -> int:
        longest = max(map(len, self._nearby_text.splitlines()))
        return _nearest((width for width in _USUAL_WIDTHS if width >= longest), _USUAL_WIDTHS[-1])

    def expands(self, kind: type[ir.Mapping] | type[ir.Sequence]) -> bool:
        """Whether a small mapping or list gets a line for each entry."""
        for node in self._nodes:
            if isinstance(node, kind) and node not in self._place.path and _is_flat(node):
                text = node.span.text
                return self._lines.are_apart(node.span.start, node.span.end) or not text.endswith(("]", "}", ")"))
        # With no example, YAML is written in blocks, and JSON as its usual formatters would.
        return self._language is Language.YAML or (self._language is Language.JSON and kind is ir.Mapping)

    @cached_property
    def indents_dashes(self) -> bool:
        """Whether a YAML list stands deeper than its key."""
        lines = self._lines
        lists = (pair for pair in self._pairs if lines.text.startswith("- ", pair.value.span.start))
        return _nearest(
            (len(lines.before(pair.value.span.start)) > len(lines.before(pair.key.span.start)) for pair in lists), True
        )


def _is_flat(node: ir.Node) -> bool:
    values = values_in(node)
    return bool(values) and not any(isinstance(value, ir.Mapping | ir.Sequence) for value in values)
