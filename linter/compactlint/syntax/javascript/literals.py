"""Lowers JavaScript's literals, and the patterns that mirror them."""

import re

from tree_sitter import Node

from compactlint.base.source import Span
from compactlint.syntax import build, ir
from compactlint.syntax.javascript.lowering import Expressions, Lowering, has_own_error, has_token
from compactlint.syntax.sitter import named_children

_KEYWORDS: dict[str, ir.Scalar] = {"true": True, "false": False, "null": None}
_ESCAPE = re.compile(
    r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{0*((?:10|[0-9a-fA-F])?[0-9a-fA-F]{1,4})\}|(.))", re.S
)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}


def _escaped(match: re.Match[str]) -> str:
    digits = match[1] or match[2] or match[3]
    return chr(int(digits, 16)) if digits else _ESCAPED.get(match[4], match[4])


def _unescape(text: str) -> str:
    text = text.replace("\r\n", "\n")
    if "\\" not in text:
        return text
    # The round trip joins surrogate pairs.
    return _ESCAPE.sub(_escaped, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def word(lowering: Lowering, node: Node | None) -> str:
    """A name, whether it is bare or in quotes."""
    text = lowering.text(node)
    return _unescape(text[1:-1]) if node and node.type == "string" else text


def named(value: ir.Node, place: ir.Node) -> ir.Node:
    """An anonymous function or class takes the name of the variable, property or key that it is given to."""
    if isinstance(value, ir.Function | ir.Class) and not value.name:
        match place:
            case ir.Name(name=name) | ir.Attribute(name=name) | ir.Constant(value=str(name)):
                value.name = name
    return value


def key(lowering: Lowering, node: Node | None, owner: Node) -> ir.Node:
    if node is None:
        return ir.Opaque(lowering.span(owner))
    if node.type in ("string", "number", "computed_property_name"):
        return lowering.expression(node)
    return ir.Constant(lowering.span(node), lowering.text(node))


def method_key(lowering: Lowering, method: Node) -> ir.Node:
    """A setter is kept under a key of its own, so that it does not hide its getter."""
    name = key(lowering, method.child_by_field_name("name"), method)
    if isinstance(name, ir.Constant) and has_token(method, "set"):
        name.value = ir.setter_key(str(name.value))
    return name


def _keyword(lowering: Lowering, node: Node) -> ir.Node:
    return ir.Constant(lowering.span(node), _KEYWORDS[node.type])


def _number(lowering: Lowering, node: Node) -> ir.Node:
    """JavaScript has one kind of number, and serialises `1e5` as an integer."""
    span = lowering.span(node)
    text = span.text.removesuffix("n")
    try:
        if text.isdigit() or text[:2].lower() in ("0x", "0o", "0b"):
            return ir.Constant(span, int(text, 0))
        value = float(text)
    except ValueError:  # a legacy octal, or more digits than Python converts
        return ir.Opaque(span)
    return ir.Constant(span, int(value) if value.is_integer() else value)


def _string(lowering: Lowering, node: Node) -> ir.Node:
    return ir.Constant(lowering.span(node), word(lowering, node))


def _template(lowering: Lowering, node: Node) -> ir.Node:
    parts: list[ir.Node] = []
    position = node.start_byte + 1

    def add_text(end: int) -> None:
        if position < end:
            span = Span(lowering.source, position, end)
            parts.append(ir.Constant(span, _unescape(span.text)))

    for child in node.named_children:
        if child.type == "template_substitution":
            add_text(child.start_byte)
            parts.append(lowering.expression(child))
            position = child.end_byte
    add_text(node.end_byte - 1)
    return build.string(lowering.span(node), parts)


def _regex(lowering: Lowering, node: Node) -> ir.Node:
    span, parts = lowering.span(node), named_children(node)
    return ir.Call(
        span, ir.Name(span, "RegExp"), tuple(ir.Constant(lowering.span(one), lowering.text(one)) for one in parts)
    )


def _array(lowering: Lowering, node: Node) -> ir.Node:
    items: list[ir.Node] = []
    commas = 0
    for child in node.children:
        if child.type == ",":
            commas += 1
            if len(items) < commas:  # a hole, as in `[, second]`
                items.append(ir.Opaque(lowering.span(child)))
        elif child.is_named and child.type != "comment":
            items.append(lowering.expression(child))
    return ir.Sequence(lowering.span(node), tuple(items))


def _spread(lowering: Lowering, node: Node) -> ir.Spread:
    return ir.Spread(lowering.span(node), lowering.operand(node))


def _default(lowering: Lowering, node: Node) -> ir.Node:
    target = lowering.required(node, "left")
    return ir.Default(lowering.span(node), target, named(lowering.required(node, "right"), target))


def _entry(lowering: Lowering, node: Node) -> ir.Pair | ir.Spread:
    span = lowering.span(node)
    if has_own_error(node):
        return ir.Spread(span, lowering.opaque(node))
    match node.type:
        case "pair" | "pair_pattern":
            name = key(lowering, node.child_by_field_name("key"), node)
            return ir.Pair(span, name, named(lowering.required(node, "value"), name))
        case "shorthand_property_identifier" | "shorthand_property_identifier_pattern":
            return ir.Pair(span, key(lowering, node, node), lowering.expression(node))
        case "object_assignment_pattern":
            return ir.Pair(span, key(lowering, node.child_by_field_name("left"), node), _default(lowering, node))
        case "method_definition":
            return ir.Pair(span, method_key(lowering, node), lowering.expression(node))
        case "spread_element" | "rest_pattern":
            return _spread(lowering, node)
    return ir.Spread(span, lowering.opaque(node))


def _object(lowering: Lowering, node: Node) -> ir.Node:
    return ir.Mapping(lowering.span(node), tuple([_entry(lowering, child) for child in named_children(node)]))


EXPRESSIONS: Expressions = {
    **dict.fromkeys(_KEYWORDS, _keyword),
    "number": _number,
    "string": _string,
    "template_string": _template,
    "regex": _regex,
    "array": _array,
    "array_pattern": _array,
    "object": _object,
    "object_pattern": _object,
    "spread_element": _spread,
    "rest_pattern": _spread,
    "assignment_pattern": _default,
}
