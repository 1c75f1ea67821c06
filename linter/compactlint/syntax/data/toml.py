"""Lowers TOML. A table's span holds its header and its own entries; its sub-tables may lie anywhere."""

import re
import tomllib
from collections.abc import Iterator
from itertools import pairwise

import tree_sitter_toml
from msgspec import Struct, field
from tree_sitter import Language, Node, Parser

from compactlint.base.source import Source, Span
from compactlint.syntax import build, ir, sitter
from compactlint.syntax.data.document import InvalidDataError, check_depth, unparsable
from compactlint.syntax.limits import stack_room

_TOKEN = re.compile(
    r"""(?P<comment>\#[^\r\n]*+)
      | "{3}(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{3,5} | '{3}[\s\S]*?'{3,5} | "(?:[^"\\\r\n]++|\\.)*+"? | '[^'\r\n]*+'?
      | (?P<last_comma>,(?=(?:\s|\#[^\r\n]*+)*+\}))
      | [\[\]{}\r\n]""",
    re.VERBOSE,
)
_MOMENTS = frozenset({"local_date", "local_date_time", "local_time", "offset_date_time"})


class _Table(Struct):
    span: Span
    members: dict[str, "_Member"] = field(default_factory=dict)
    is_implied: bool = False  # only by the headers of its sub-tables, so far


class _Member(Struct):
    key: ir.Constant
    value: ir.Node | _Table | list[_Table]


def _as_version_1_0(source: Source) -> bytes:
    """The grammar lacks TOML 1.1's line ends, comments and last comma in an inline table, so they are blanked."""
    data = bytearray(sitter.one_byte_each(source.text))
    brackets: list[str] = []
    for token in _TOKEN.finditer(source.text):
        if token[0] in "[{":
            brackets.append(token[0])
            check_depth(len(brackets))
        elif token[0] in "]}":
            del brackets[-1:]
        elif brackets[-1:] == ["{"] and (token.lastgroup or token[0] in "\r\n"):
            data[token.start() : token.end()] = b" " * len(token[0])
    return bytes(data)


@stack_room()
def lower(source: Source) -> ir.Module:
    root = Parser(Language(tree_sitter_toml.language())).parse(_as_version_1_0(source)).root_node
    try:
        for error in sitter.errors(root):
            raise InvalidDataError(error.start_byte, sitter.describe(error))
        return ir.Module(source, (_Reader(source).document(root),), [])
    except InvalidDataError as error:
        return unparsable(source, error.offset, f"not valid TOML: {error.reason}")


class _Reader(Struct):
    source: Source

    def document(self, root: Node) -> ir.Node:
        nodes = sitter.named_children(root)
        start = nodes[0].start_byte if nodes else 0
        top = _Table(Span(self.source, start, start))
        for node in nodes:
            if node.type == "pair":
                self._add_pair(top, node, 1)
            else:
                self._add_table(top, node)
        return _mapping(top)

    def _span(self, node: Node) -> Span:
        return Span(self.source, node.start_byte, node.end_byte)

    def _scalar(self, node: Node) -> ir.Constant:
        span = self._span(node)
        if node.type == "bare_key" or node.type in _MOMENTS:
            return ir.Constant(span, span.text)
        try:
            return ir.Constant(span, tomllib.loads(f"value = {span.text}")["value"])
        except ValueError as error:
            raise InvalidDataError(span.start, "a malformed string or number") from error

    def _keys(self, node: Node) -> list[ir.Constant]:
        keys = []
        while node.type == "dotted_key":
            keys.append(self._scalar(node.children[-1]))
            node = node.children[0]
        return [self._scalar(node), *reversed(keys)]

    def _value(self, node: Node, depth: int) -> ir.Node:
        if node.type == "array":
            items = [self._value(item, depth + 1) for item in sitter.named_children(node)]
            return ir.Sequence(self._span(node), tuple(items))
        if node.type != "inline_table":
            return self._scalar(node)
        table = _Table(self._span(node))
        for pair in sitter.named_children(node):
            self._add_pair(table, pair, depth + 1)
        return ir.Mapping(self._span(node), tuple(_pairs(table)))

    def _add_pair(self, table: _Table, node: Node, depth: int) -> None:
        name, written = sitter.named_children(node)
        keys = self._keys(name)
        check_depth(depth + len(keys) - 1)
        value = self._value(written, depth + len(keys) - 1)
        for key, inner in pairwise(keys):
            table.span = build.between(table.span, value.span)
            table = _descend(table, key, _Table(inner.span))
        table.span = build.between(table.span, value.span)
        member = _Member(keys[-1], value)
        if table.members.setdefault(str(member.key.value), member) is not member:
            raise _defined_twice(member.key)

    def _add_table(self, parent: _Table, node: Node) -> None:
        name, *pairs = sitter.named_children(node)
        *path, key = self._keys(name)
        check_depth(len(path) + 2)
        for step in path:
            parent = _descend(parent, step, _Table(step.span, is_implied=True))
        table = _Table(Span(self.source, node.start_byte, node.children[2].end_byte))
        is_element = node.type == "table_array_element"
        found = parent.members.setdefault(str(key.value), _Member(key, [] if is_element else table)).value
        if is_element and isinstance(found, list):
            found.append(table)
        elif not is_element and isinstance(found, _Table) and found.is_implied:
            found.span, found.is_implied, table = table.span, False, found
        elif found is not table:
            raise _defined_twice(key)
        for pair in pairs:
            self._add_pair(table, pair, len(path) + 2)


def _defined_twice(key: ir.Constant) -> InvalidDataError:
    return InvalidDataError(key.span.start, "a key is defined twice")


def _descend(table: _Table, key: ir.Constant, new: _Table) -> _Table:
    found = table.members.setdefault(str(key.value), _Member(key, new)).value
    if isinstance(found, ir.Node):
        raise _defined_twice(key)
    return found[-1] if isinstance(found, list) else found


def _mapping(table: _Table) -> ir.Mapping:
    return ir.Mapping(table.span, tuple(_pairs(table)))


def _pairs(table: _Table) -> Iterator[ir.Pair]:
    for member in table.members.values():
        key, value = member.key, member.value
        if isinstance(value, list):
            value = ir.Sequence(build.between(value[0].span, value[-1].span), tuple(map(_mapping, value)))
        elif isinstance(value, _Table):
            value = _mapping(value)
        yield ir.Pair(Span(key.span.source, min(key.span.start, value.span.start), value.span.end), key, value)


def find_comments(source: Source) -> list[Span]:
    return [Span(source, *token.span()) for token in _TOKEN.finditer(source.text) if token["comment"]]
