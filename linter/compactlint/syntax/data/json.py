"""Lowers JSON. The JavaScript grammar reads it, as that takes comments, trailing commas and `1e+5`."""

import json

from tree_sitter import Node, Parser

from compactlint.base.source import Language, Source, Span
from compactlint.syntax import ir, sitter
from compactlint.syntax.data.document import InvalidDataError, check_depth, unparsable
from compactlint.syntax.javascript.tree import grammar
from compactlint.syntax.limits import stack_room

_SCALARS = frozenset({"string", "number", "unary_expression", "true", "false", "null", "identifier"})
_read_scalar = json.JSONDecoder(strict=False).decode


def _invalid(node: Node, reason: str) -> InvalidDataError:
    return InvalidDataError(node.start_byte - 1, reason)


def _tree(source: Source) -> Node:
    """In brackets the text is an expression, and every offset is one too high."""
    return Parser(grammar(Language.JAVASCRIPT)).parse(b"[" + sitter.one_byte_each(source.text) + b"\n]").root_node


@stack_room()
def lower(source: Source) -> ir.Module:
    root = _tree(source)
    try:
        for error in sitter.errors(root):
            raise _invalid(error, sitter.describe(error))
        outer = root.children[0].children[0]
        values = sitter.named_children(outer)
        if outer.type != "array" or outer.end_byte != root.end_byte or len(values) > 1:
            raise _invalid(values[-1] if values else outer, "more text follows the value")
        return ir.Module(source, tuple(_value(source, node, 1) for node in values), [])
    except InvalidDataError as error:
        return unparsable(source, error.offset, f"not valid JSON: {error.reason}")


def _span(source: Source, node: Node) -> Span:
    return Span(source, node.start_byte - 1, node.end_byte - 1)


def _value(source: Source, node: Node, depth: int) -> ir.Node:
    span, kind = _span(source, node), node.type
    if kind in _SCALARS:
        try:
            return ir.Constant(span, _read_scalar(span.text))
        except ValueError as error:
            raise _invalid(node, "expected a number, true, false, null or a string in double quotes") from error
    check_depth(depth)
    if kind == "array":
        return ir.Sequence(span, tuple([_value(source, item, depth + 1) for item in sitter.named_children(node)]))
    if kind == "object":
        return ir.Mapping(span, tuple([_pair(source, entry, depth + 1) for entry in sitter.named_children(node)]))
    raise _invalid(node, "expected a value")


def _pair(source: Source, node: Node, depth: int) -> ir.Pair:
    parts = node.children
    if node.type != "pair" or parts[0].type != "string":
        raise _invalid(node, "expected a key in double quotes")
    return ir.Pair(_span(source, node), _value(source, parts[0], depth), _value(source, parts[-1], depth))


def find_comments(source: Source) -> list[Span]:
    return [Span(source, start, end) for start, end in sitter.comment_ranges(_tree(source), source.text, shift=1)]
