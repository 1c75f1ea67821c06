"""Lowers Python's expressions."""

import codecs
import re
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec.structs import replace

from compactlint.base.source import Span
from compactlint.syntax import build, ir
from compactlint.syntax.limits import stack_room
from compactlint.syntax.python.dispatch import Handlers, registrar
from compactlint.syntax.python.parser import cst
from compactlint.syntax.python.scope import Scope

_KEYWORDS: dict[str, ir.Scalar] = {"True": True, "False": False, "None": None}
_ESCAPE = re.compile(r"""\\(?:[\n\\'"abfnrtv]|[0-3]?[0-7]{1,2}|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U\w{8}|N\{[ -z]+\})""")

# Each comparison's operator, and whether it is negated.
_COMPARISONS: dict[type, tuple[Literal["==", "<", "<=", ">", ">=", "in"], bool]] = {
    cst.Equal: ("==", False),
    cst.NotEqual: ("==", True),
    cst.Is: ("==", False),
    cst.IsNot: ("==", True),
    cst.In: ("in", False),
    cst.NotIn: ("in", True),
    cst.LessThan: ("<", False),
    cst.LessThanEqual: ("<=", False),
    cst.GreaterThan: (">", False),
    cst.GreaterThanEqual: (">=", False),
}
_OPERATORS = {
    "Add": "+",
    "Subtract": "-",
    "Multiply": "*",
    "MatrixMultiply": "@",
    "Divide": "/",
    "FloorDivide": "//",
    "Modulo": "%",
    "Power": "**",
    "LeftShift": "<<",
    "RightShift": ">>",
    "BitAnd": "&",
    "BitOr": "|",
    "BitXor": "^",
}

_HANDLERS: Handlers[ir.Node] = {}
_lowers = registrar(_HANDLERS)


def expression(node: cst.CSTNode, scope: Scope) -> ir.Node:
    lower = _HANDLERS.get(type(node))
    return lower(node, scope) if lower else ir.Opaque(scope.span(node))


def optional(node: cst.CSTNode | None, scope: Scope) -> ir.Node | None:
    return None if node is None else expression(node, scope)


def symbol(operator: cst.BaseBinaryOp | cst.BaseAugOp) -> str:
    return _OPERATORS[type(operator).__name__.removesuffix("Assign")]


@_lowers
def _name(node: cst.Name, scope: Scope) -> ir.Node:
    if node.value in _KEYWORDS:
        return ir.Constant(scope.span(node), _KEYWORDS[node.value])
    return ir.Name(scope.span(node), node.value)


@_lowers
def _number(node: cst.Integer | cst.Float, scope: Scope) -> ir.Node:
    try:
        return ir.Constant(scope.span(node), int(node.value, 0) if type(node) is cst.Integer else float(node.value))
    except ValueError:  # more digits than Python converts
        return ir.Opaque(scope.span(node))


def _unescape(text: str, prefix: str) -> str:
    text = text.replace("\r\n", "\n")
    if "r" in prefix or "\\" not in text:
        return text
    return _ESCAPE.sub(lambda escape: codecs.decode(escape[0].encode(), "unicode_escape", "replace"), text)


@_lowers
def _string(node: cst.SimpleString, scope: Scope) -> ir.Node:
    span, prefix = scope.span(node), node.prefix
    return ir.Opaque(span) if "b" in prefix else ir.Constant(span, _unescape(node.raw_value, prefix))


def _string_parts(node: cst.FormattedString | cst.TemplatedString, scope: Scope) -> Iterator[ir.Node]:
    for part in node.parts:
        if isinstance(part, cst.FormattedStringText | cst.TemplatedStringText):
            text = part.value.replace("{{", "{").replace("}}", "}")
            yield ir.Constant(scope.span(part), _unescape(text, node.prefix))
        elif isinstance(part, cst.FormattedStringExpression | cst.TemplatedStringExpression):
            value = expression(part.expression, scope)
            yield ir.Opaque(value.span, (value,)) if part.conversion or part.format_spec or part.equal else value


@_lowers
def _formatted_string(node: cst.FormattedString, scope: Scope) -> ir.Node:
    return build.string(scope.span(node), _string_parts(node, scope))


@_lowers
def _template_object(node: cst.TemplatedString, scope: Scope) -> ir.Node:
    return ir.Opaque(scope.span(node), tuple(_string_parts(node, scope)))


@_lowers
def _adjacent_strings(node: cst.ConcatenatedString, scope: Scope) -> ir.Node:
    pieces: list[ir.Node] = []
    rest: cst.BaseExpression = node
    while isinstance(rest, cst.ConcatenatedString):
        pieces.append(expression(rest.left, scope))
        rest = rest.right
    pieces.append(expression(rest, scope))
    parts = (part for piece in pieces for part in (piece.parts if isinstance(piece, ir.Template) else (piece,)))
    return build.string(scope.span(node), parts)


@_lowers
def _attribute(node: cst.Attribute, scope: Scope) -> ir.Node:
    return ir.Attribute(scope.span(node), expression(node.value, scope), node.attr.value)


@_lowers
def _subscript(node: cst.Subscript, scope: Scope) -> ir.Node:
    span, owner = scope.span(node), expression(node.value, scope)
    if len(node.slice) == 1 and type(cut := node.slice[0].slice) is cst.Slice:
        return ir.Slice(span, owner, optional(cut.lower, scope), optional(cut.upper, scope), optional(cut.step, scope))
    indexes = (element.slice for element in node.slice)
    keys = [expression(index.value, scope) if type(index) is cst.Index else ir.Opaque(span) for index in indexes]
    if len(keys) == 1:
        return ir.Index(span, owner, keys[0])
    return ir.Index(span, owner, ir.Sequence(build.between(keys[0].span, keys[-1].span), tuple(keys)))


def _spread(value: cst.BaseExpression, scope: Scope) -> ir.Spread:
    """libcst gives a starred element's span its comma too, so the span is found from the value."""
    inner = scope.span(value.lpar[0] if value.lpar else value)
    star = inner.source.text.rindex("*", 0, inner.start)
    star -= inner.source.text[star - 1 : star] == "*"
    span = Span(inner.source, star, scope.span(value.rpar[-1]).end if value.rpar else inner.end)
    return ir.Spread(span, expression(value, scope))


@_lowers
def _starred(node: cst.StarredElement, scope: Scope) -> ir.Node:
    return _spread(node.value, scope)


@_lowers
def _sequence(node: cst.List | cst.Set | cst.Tuple, scope: Scope) -> ir.Node:
    span = scope.span(node)
    if type(node) is cst.Tuple and node.lpar:
        span = build.between(scope.span(node.lpar[-1]), scope.span(node.rpar[0]))
    items = [expression(item.value if type(item) is cst.Element else item, scope) for item in node.elements]
    return ir.Sequence(span, tuple(items), is_tuple=type(node) is cst.Tuple)


@_lowers
def _dict(node: cst.Dict, scope: Scope) -> ir.Node:
    entries = [
        ir.Pair(scope.span(entry), expression(entry.key, scope), expression(entry.value, scope))
        if type(entry) is cst.DictElement
        else _spread(entry.value, scope)
        for entry in node.elements
    ]
    return ir.Mapping(scope.span(node), tuple(entries))


def arguments(nodes: Sequence[cst.Arg], scope: Scope) -> tuple[ir.Body, tuple[ir.Pair | ir.Spread, ...]]:
    positional: list[ir.Node] = []
    keywords: list[ir.Pair | ir.Spread] = []
    for node in nodes:
        if node.keyword:
            key = ir.Constant(scope.span(node.keyword), node.keyword.value)
            keywords.append(ir.Pair(scope.span(node), key, expression(node.value, scope)))
        elif node.star == "**":
            keywords.append(_spread(node.value, scope))
        else:
            positional.append(_spread(node.value, scope) if node.star else expression(node.value, scope))
    return tuple(positional), tuple(keywords)


@_lowers
def _call(node: cst.Call, scope: Scope) -> ir.Node:
    callee = expression(node.func, scope)
    if len(node.args) == 2 and callee.span.text in scope.file.casts:
        return expression(node.args[1].value, scope)
    return ir.Call(scope.span(node), callee, *arguments(node.args, scope))


@_lowers
def _await(node: cst.Await, scope: Scope) -> ir.Node:
    return expression(node.expression, scope)


@_lowers
def _unary(node: cst.UnaryOperation, scope: Scope) -> ir.Node:
    span, operand = scope.span(node), expression(node.expression, scope)
    match node.operator:
        case cst.Not():
            return build.negation(span, operand)
        case cst.BitInvert():
            return ir.Opaque(span, (operand,))
    return build.signed(span, "-" if type(node.operator) is cst.Minus else "+", operand)


@_lowers
def _binary(node: cst.BinaryOperation, scope: Scope) -> ir.Node:
    left, right = expression(node.left, scope), expression(node.right, scope)
    return ir.Binary(scope.span(node), symbol(node.operator), left, right)


@_lowers
def _boolean(node: cst.BooleanOperation, scope: Scope) -> ir.Node:
    left, right = expression(node.left, scope), expression(node.right, scope)
    return ir.Logical(scope.span(node), "and" if type(node.operator) is cst.And else "or", left, right)


@_lowers
def _comparison(node: cst.Comparison, scope: Scope) -> ir.Node:
    left, tests = expression(node.left, scope), []
    for link in node.comparisons:
        operator, is_negated = _COMPARISONS[type(link.operator)]
        right = expression(link.comparator, scope)
        span = scope.span(node) if len(node.comparisons) == 1 else build.between(left.span, right.span)
        test = ir.Compare(span, operator, left, right)
        tests.append(build.negation(span, test) if is_negated else test)
        left = right
    return build.joined(scope.span(node), "and", tests)


@_lowers
def _conditional(node: cst.IfExp, scope: Scope) -> ir.Node:
    return ir.Conditional(scope.span(node), *[expression(part, scope) for part in (node.test, node.body, node.orelse)])


@_lowers
def _walrus(node: cst.NamedExpr, scope: Scope) -> ir.Node:
    return scope.assign(scope.span(node), expression(node.target, scope), expression(node.value, scope))


@_lowers
def _yield(node: cst.Yield, scope: Scope) -> ir.Node:
    scope.is_generator = True
    span = scope.span(node)
    if isinstance(node.value, cst.From):
        return ir.Yield(span, ir.Spread(span, expression(node.value.item, scope)))
    return ir.Yield(span, optional(node.value, scope))


def _loop(span: Span, clause: cst.CompFor, item: ir.Node, scope: Scope) -> ir.For:
    body = _loop(span, clause.inner_for_in, item, scope) if clause.inner_for_in else ir.Yield(item.span, item)
    inner: ir.Body = (body,)
    for condition in reversed(clause.ifs):
        inner = (ir.If(span, expression(condition.test, scope), inner),)
    target, iterable = expression(clause.target, scope), expression(clause.iter, scope)
    return ir.For(span, target, iterable, inner, binding=ir.Binding.BLOCK)


@_lowers
def _comprehension(node: cst.ListComp | cst.SetComp | cst.GeneratorExp, scope: Scope) -> ir.Node:
    span = scope.span(node)
    return ir.Comprehension(span, _loop(span, node.for_in, expression(node.elt, scope), scope), is_mapping=False)


@_lowers
def _dict_comprehension(node: cst.DictComp, scope: Scope) -> ir.Node:
    span, key, value = scope.span(node), expression(node.key, scope), expression(node.value, scope)
    pair = ir.Pair(build.between(key.span, value.span), key, value)
    return ir.Comprehension(span, _loop(span, node.for_in, pair, scope), is_mapping=True)


def parameters(node: cst.Parameters, scope: Scope) -> tuple[ir.Parameter, ...]:
    kinds: dict[Literal["plain", "rest", "keyword-only", "keywords"], Sequence[object]] = {
        "plain": [*node.posonly_params, *node.params],
        "rest": [node.star_arg],
        "keyword-only": node.kwonly_params,
        "keywords": [node.star_kwarg],
    }
    return tuple(
        ir.Parameter(
            replace(scope.span(parameter), end=scope.span(parameter.default or parameter).end),
            expression(parameter.name, scope),
            optional(parameter.default, scope),
            kind,
            *scope.annotation(parameter.annotation),
        )
        for kind, group in kinds.items()
        for parameter in group
        if type(parameter) is cst.Param
    )


@_lowers
def _lambda(node: cst.Lambda, scope: Scope) -> ir.Node:
    @stack_room()
    def load() -> ir.FunctionParts:
        inner = scope.inner()
        value = expression(node.body, inner)
        body = (ir.Return(value.span, value),)
        return ir.FunctionParts(parameters(node.params, scope), body, is_generator=inner.is_generator)

    return ir.Function(scope.span(node), "", load)
