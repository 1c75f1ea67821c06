"""Lowers JavaScript's names, accesses, calls and operators."""

from typing import Literal

from tree_sitter import Node

from compactlint.syntax import build, ir
from compactlint.syntax.javascript.literals import named
from compactlint.syntax.javascript.lowering import Expressions, Lowering, has_own_error, has_token
from compactlint.syntax.sitter import named_children

_NAMES = (
    "identifier",
    "shorthand_property_identifier",
    "shorthand_property_identifier_pattern",
    "super",
    "this",
    "type_identifier",
    "undefined",
)
# Nodes that have the value of their first child.
_WRAPPERS = (
    "as_expression",
    "await_expression",
    "computed_property_name",
    "decorator",
    "generic_type",
    "instantiation_expression",
    "jsx_expression",
    "non_null_expression",
    "parenthesized_expression",
    "satisfies_expression",
    "template_substitution",
)
_LOGICAL: dict[str, Literal["and", "or", "??"]] = {"&&": "and", "||": "or", "??": "??"}
_COMPARISONS: dict[str, Literal["==", "<", "<=", ">", ">=", "in", "instanceof"]] = {
    "==": "==",
    "===": "==",
    "!=": "==",
    "!==": "==",
    "<": "<",
    "<=": "<=",
    ">": ">",
    ">=": ">=",
    "in": "in",
    "instanceof": "instanceof",
}


def _operator(lowering: Lowering, node: Node) -> str:
    return lowering.text(node.child_by_field_name("operator"))


def _name(lowering: Lowering, node: Node) -> ir.Node:
    return ir.Name(lowering.span(node), lowering.text(node))


def _dynamic_import(lowering: Lowering, node: Node) -> ir.Node:
    return ir.Name(lowering.span(node), "require")


def _prefix_cast(lowering: Lowering, node: Node) -> ir.Node:
    return lowering.expression(named_children(node)[-1])


def _swallowed_cast(node: Node) -> Node | None:
    """The grammar reads `x as A.B.C` as `(x as A.B).C`. Give the cast, if this node only continues its type."""
    while node.type in ("member_expression", "subscript_expression") or _is_union(node):
        node = node.children[0]
        if node.type in ("as_expression", "satisfies_expression"):
            return node
    return None


def _is_union(node: Node) -> bool:
    return node.type == "binary_expression" and node.children[1].type in ("|", "&")


def _member(lowering: Lowering, node: Node) -> ir.Node:
    if cast := _swallowed_cast(node):
        return lowering.expression(cast)
    return ir.Attribute(lowering.span(node), lowering.operand(node), lowering.text(node.children[-1]))


def _subscript(lowering: Lowering, node: Node) -> ir.Node:
    if cast := _swallowed_cast(node):
        return lowering.expression(cast)
    return ir.Index(lowering.span(node), lowering.required(node, "object"), lowering.required(node, "index"))


def _call(lowering: Lowering, node: Node) -> ir.Node:
    span, callee, arguments = lowering.span(node), lowering.operand(node), node.child_by_field_name("arguments")
    if arguments is None:
        return ir.Call(span, callee, ())
    if arguments.type == "template_string":
        return ir.Tagged(span, (callee, lowering.expression(arguments)))
    if has_own_error(arguments):
        return ir.Call(span, callee, (ir.Spread(lowering.span(arguments), lowering.opaque(arguments)),))
    return ir.Call(span, callee, tuple([lowering.expression(child) for child in named_children(arguments)]))


def _unary(lowering: Lowering, node: Node) -> ir.Node:
    span, operand = lowering.span(node), lowering.required(node, "argument")
    match _operator(lowering, node):
        case "!":
            return build.negation(span, operand)
        case "-":
            return build.signed(span, "-", operand)
        case "+":
            return build.signed(span, "+", operand)
        case "typeof":
            return ir.Unary(span, "typeof", operand)
        case "delete":
            return ir.Delete(span, operand)
        case "void" if isinstance(operand, ir.Constant):
            return ir.Name(span, "undefined")
    return ir.Opaque(span, (operand,))


def _binary(lowering: Lowering, node: Node) -> ir.Node:
    if cast := _swallowed_cast(node):
        return lowering.expression(cast)
    span, operator = lowering.span(node), _operator(lowering, node)
    left, right = lowering.required(node, "left"), lowering.required(node, "right")
    if operator in _LOGICAL:
        return ir.Logical(span, _LOGICAL[operator], left, right)
    if operator in _COMPARISONS:
        test = ir.Compare(span, _COMPARISONS[operator], left, right)
        return build.negation(span, test) if operator.startswith("!") else test
    return ir.Binary(span, operator, left, right)


def _ternary(lowering: Lowering, node: Node) -> ir.Node:
    parts = [lowering.required(node, name) for name in ("condition", "consequence", "alternative")]
    return ir.Conditional(lowering.span(node), *parts)


def _assignment(lowering: Lowering, node: Node) -> ir.Node:
    span, target = lowering.span(node), lowering.required(node, "left")
    value, operator = named(lowering.required(node, "right"), target), _operator(lowering, node).removesuffix("=")
    if operator in _LOGICAL:
        return ir.Assign(span, target, ir.Logical(span, _LOGICAL[operator], target, value), ir.Binding.OUTER)
    # The TypeScript grammar takes the declaration `using a = b` for an assignment.
    binding = ir.Binding.BLOCK if node.children[0].type == "using" else ir.Binding.OUTER
    return ir.Assign(span, target, value, binding, operator or None)


def _update(lowering: Lowering, node: Node) -> ir.Node:
    span, target = lowering.span(node), lowering.required(node, "argument")
    return ir.Assign(span, target, ir.Constant(span, 1), ir.Binding.OUTER, _operator(lowering, node)[:1])


def _comma(lowering: Lowering, node: Node) -> ir.Node:
    """`a, b` is `[a, b][1]`, and a compiler's `(0, f)` is just `f`."""
    span, items = lowering.span(node), tuple(lowering.expression(child) for child in named_children(node))
    if all(isinstance(item, ir.Constant) for item in items[:-1]):
        return items[-1]
    return ir.Index(span, ir.Sequence(span, items), ir.Constant(span, len(items) - 1))


def _yield(lowering: Lowering, node: Node) -> ir.Node:
    span = lowering.span(node)
    if not named_children(node):
        return ir.Yield(span, None)
    value = lowering.operand(node)
    return ir.Yield(span, ir.Spread(span, value) if has_token(node, "*") else value)


EXPRESSIONS: Expressions = {
    **dict.fromkeys(_NAMES, _name),
    **dict.fromkeys(_WRAPPERS, Lowering.operand),
    "import": _dynamic_import,
    "type_assertion": _prefix_cast,
    "member_expression": _member,
    "nested_identifier": _member,
    "nested_type_identifier": _member,
    "subscript_expression": _subscript,
    "call_expression": _call,
    "new_expression": _call,
    "unary_expression": _unary,
    "binary_expression": _binary,
    "ternary_expression": _ternary,
    "assignment_expression": _assignment,
    "augmented_assignment_expression": _assignment,
    "update_expression": _update,
    "sequence_expression": _comma,
    "yield_expression": _yield,
}
