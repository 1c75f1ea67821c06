"""Lowers functions, classes, enums and namespaces. The insides of the first two wait until they are needed."""

from collections.abc import Iterator
from copy import copy
from functools import partial

from tree_sitter import Node

from compactlint.syntax import build, ir
from compactlint.syntax.javascript.literals import key, method_key, named
from compactlint.syntax.javascript.lowering import Expressions, Lowering, Statements, has_token
from compactlint.syntax.limits import stack_room
from compactlint.syntax.sitter import named_children

_FUNCTION_DECLARATIONS = ("function_declaration", "generator_function_declaration")
_FUNCTION_EXPRESSIONS = ("arrow_function", "function_expression", "generator_function")
_CLASS_DECLARATIONS = ("class_declaration", "abstract_class_declaration", "interface_declaration")
_HERITAGE = frozenset({"class_heritage", "extends_clause", "implements_clause", "extends_type_clause"})
_PROPERTY_MODIFIERS = frozenset({"accessibility_modifier", "override_modifier", "readonly"})
_MODIFIERS_AS_DECORATORS = {"get": "property", "static": "staticmethod"}


def _parameter(lowering: Lowering, node: Node) -> ir.Parameter:
    span = lowering.span(node)
    if node.type in ("required_parameter", "optional_parameter"):
        target, default = lowering.required(node, "pattern"), lowering.optional(node, "value")
    else:
        target, default = lowering.expression(node), None
    match target:
        case ir.Spread():
            return ir.Parameter(span, target.value, kind="rest")
        case ir.Default():
            return ir.Parameter(span, target.target, target.value)
    return ir.Parameter(span, target, default, "plain", *lowering.annotation(node))


def _decorators(lowering: Lowering, node: Node) -> Iterator[ir.Node]:
    for child in node.children:
        if child.type == "decorator":
            yield lowering.expression(child)
        for modifier in child.type.split():  # `static get` can be one token
            if modifier in _MODIFIERS_AS_DECORATORS:
                yield ir.Name(lowering.span(child), _MODIFIERS_AS_DECORATORS[modifier])


@stack_room()
def _function_parts(lowering: Lowering, node: Node, decorators: ir.Body) -> ir.FunctionParts:
    parameters: list[ir.Parameter] = []
    body: list[ir.Node] = []
    listed = node.child_by_field_name("parameters")
    for child in named_children(listed) if listed else node.children_by_field_name("parameter"):
        parameter = _parameter(lowering, child)
        name = parameter.target
        if isinstance(name, ir.Name) and name.name == "this":  # only a type
            continue
        parameters.append(parameter)
        if isinstance(name, ir.Name) and any(token.type in _PROPERTY_MODIFIERS for token in child.children):
            field = ir.Attribute(name.span, ir.Name(name.span, "this"), name.name)
            body.append(ir.Assign(parameter.span, field, name, ir.Binding.OUTER, annotation=parameter.annotation))
    if (result := node.child_by_field_name("body")) and result.type != "statement_block":
        body.append(ir.Return(lowering.span(result), lowering.expression(result)))
    else:
        body += lowering.body(node, "body")
    returns = lowering.annotation(node, "return_type")
    return ir.FunctionParts(tuple(parameters), tuple(body), decorators, has_token(node, "*"), *returns)


def _function(lowering: Lowering, node: Node, decorators: ir.Body = ()) -> ir.Function:
    if node.type == "method_definition":
        decorators += tuple(_decorators(lowering, node))
    names = tuple(one.name if isinstance(one, ir.Name) else build.first_name(one.span) for one in decorators)
    name = lowering.text(node.child_by_field_name("name"))
    load = partial(_function_parts, copy(lowering), node, decorators)  # the copy stays at this depth
    return ir.Function(lowering.span(node), name, load, node.type == "arrow_function", names)


def _member(lowering: Lowering, node: Node, place: ir.Node, value: ir.Node | None) -> ir.Node:
    """A field or a method. With a computed name it binds nothing that is known."""
    span = lowering.span(node) if value is None or value.span.start > node.start_byte else value.span
    if not isinstance(place, ir.Constant):
        return ir.Opaque(span, (place, value) if value else (place,))
    name = ir.Name(place.span, str(place.value))
    return ir.Assign(span, name, value and named(value, name), ir.Binding.FUNCTION, None, *lowering.annotation(node))


def _members(lowering: Lowering, body: Node) -> Iterator[ir.Node]:
    decorators: list[Node] = []  # the TypeScript grammar puts a method's decorators beside it
    for node in named_children(body):
        match node.type:
            case "decorator":
                decorators.append(node)
                continue
            case "method_definition":
                place = method_key(lowering, node)
                method = _function(lowering, node, tuple(map(lowering.expression, decorators)))
                if decorators:
                    method.span = build.between(lowering.span(decorators[0]), method.span)
                if isinstance(place, ir.Constant) and place.value == "constructor":
                    place.value = method.name = "__init__"
                yield _member(lowering, node, place, method)
            case "public_field_definition" | "field_definition":
                place = key(lowering, node.child_by_field_name("name") or node.child_by_field_name("property"), node)
                yield _member(lowering, node, place, lowering.optional(node, "value"))
            case "class_static_block":
                yield ir.Block(lowering.span(node), lowering.body(node, "body"))
            case "ERROR":
                yield lowering.opaque(node)
        decorators = []


def _bases(lowering: Lowering, clause: Node) -> Iterator[ir.Node]:
    for child in named_children(clause):
        if child.type in _HERITAGE:
            yield from _bases(lowering, child)
        elif clause.type in _HERITAGE and child.type != "type_arguments":
            yield lowering.expression(child)


@stack_room()
def _class_parts(lowering: Lowering, node: Node, owner: Node) -> ir.ClassParts:
    body = node.child_by_field_name("body")
    members = tuple(_members(lowering, body)) if body and body.type == "class_body" else ()
    return ir.ClassParts(tuple(_bases(lowering, node)), members, tuple(_decorators(lowering, owner)))


def _class(lowering: Lowering, node: Node) -> ir.Node:
    # In `@decorator export class …` the grammar gives the decorators to the export.
    parent = node.parent
    owner = parent if parent and parent.type == "export_statement" and has_token(parent, "decorator") else node
    name = lowering.text(node.child_by_field_name("name"))
    return ir.Class(lowering.span(owner), name, partial(_class_parts, copy(lowering), node, owner))


def _declare(lowering: Lowering, node: Node, value: ir.Node, binding: ir.Binding = ir.Binding.BLOCK) -> ir.Body:
    return (ir.Assign(value.span, lowering.required(node, "name"), value, binding),)


def _function_declaration(lowering: Lowering, node: Node) -> ir.Body:
    return _declare(lowering, node, _function(lowering, node), ir.Binding.FUNCTION)


def _class_declaration(lowering: Lowering, node: Node) -> ir.Body:
    return _declare(lowering, node, _class(lowering, node))


def _enum(lowering: Lowering, node: Node) -> ir.Body:
    entries: list[ir.Pair] = []
    following: int | None = 0  # the value of a member that is given none
    body = node.child_by_field_name("body")
    for member in named_children(body) if body else ():
        span = lowering.span(member)
        counted = ir.Opaque(span) if following is None else ir.Constant(span, following)
        value = lowering.optional(member, "value") or counted
        entries.append(ir.Pair(span, key(lowering, member.child_by_field_name("name") or member, member), value))
        following = value.value + 1 if isinstance(value, ir.Constant) and isinstance(value.value, int) else None
    return _declare(lowering, node, ir.Mapping(lowering.span(node), tuple(entries)))


def _namespace(lowering: Lowering, node: Node) -> ir.Body:
    """A namespace is a function, called at once, that returns what it declares."""
    span, name, body = lowering.span(node), lowering.required(node, "name"), lowering.body(node, "body")
    declared = (bound for item in body if isinstance(item, ir.Assign) for bound in build.bound_names(item.target))
    members = ir.Mapping(span, tuple(ir.Pair(item.span, ir.Constant(item.span, item.name), item) for item in declared))
    parts = ir.FunctionParts((), (*body, ir.Return(name.span, members)))
    value: ir.Node = ir.Call(span, ir.Function(span, "", lambda: parts, is_arrow=True), ())
    while isinstance(name, ir.Attribute):
        value, name = ir.Mapping(span, (ir.Pair(span, ir.Constant(name.span, name.name), value),)), name.owner
    return (ir.Assign(span, name, value),) if body and isinstance(name, ir.Name) else ()


EXPRESSIONS: Expressions = {
    **dict.fromkeys((*_FUNCTION_EXPRESSIONS, "method_definition"), _function),
    "class": _class,
}
STATEMENTS: Statements = {
    **dict.fromkeys(_FUNCTION_DECLARATIONS, _function_declaration),
    **dict.fromkeys(_CLASS_DECLARATIONS, _class_declaration),
    "enum_declaration": _enum,
    "internal_module": _namespace,
    "module": _namespace,
}
