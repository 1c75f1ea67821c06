"""Lowers JavaScript's variable declarations and control flow."""

from tree_sitter import Node

from compactlint.syntax import build, ir
from compactlint.syntax.javascript.literals import named
from compactlint.syntax.javascript.lowering import Lowering, Statements, has_own_error, has_token
from compactlint.syntax.sitter import named_children

_WITHOUT_EFFECT = (
    "ambient_declaration",
    "comment",
    "debugger_statement",
    "empty_statement",
    "function_signature",
    "hash_bang_line",
    "type_alias_declaration",
)
_BINDINGS = {"": ir.Binding.OUTER, "var": ir.Binding.FUNCTION}
_LOOPS = frozenset({"for_statement", "for_in_statement", "while_statement", "do_statement", "switch_statement"})


def _nothing(lowering: Lowering, node: Node) -> ir.Body:
    return ()


def _expression(lowering: Lowering, node: Node) -> ir.Body:
    """A bare string is a directive, such as "use strict"."""
    return lowering.block(child for child in node.named_children if child.type != "string")


def _declaration(lowering: Lowering, node: Node) -> ir.Body:
    binding = _BINDINGS.get(node.children[0].type, ir.Binding.BLOCK)
    declarators = named_children(node)
    body: list[ir.Node] = []
    for child in declarators:
        if child.type != "variable_declarator":
            body.append(lowering.opaque(child))
            continue
        span, target = lowering.span(node if len(declarators) == 1 else child), lowering.required(child, "name")
        value = lowering.opaque(child) if has_own_error(child) else lowering.optional(child, "value")
        body.append(ir.Assign(span, target, value and named(value, target), binding, None, *lowering.annotation(child)))
    return tuple(body)


def _braces(lowering: Lowering, node: Node) -> ir.Body:
    return (ir.Block(lowering.span(node), lowering.block(node.named_children)),)


def _if(lowering: Lowering, node: Node) -> ir.Body:
    test, then = lowering.required(node, "condition"), lowering.body(node, "consequence")
    return (ir.If(lowering.span(node), test, then, lowering.body(node, "alternative")),)


def _switch(lowering: Lowering, node: Node) -> ir.Body:
    body = node.child_by_field_name("body")
    cases = tuple(
        ir.Case(
            lowering.span(case), lowering.optional(case, "value"), lowering.block(case.children_by_field_name("body"))
        )
        for case in (body.named_children if body else ())
        if case.type in ("switch_case", "switch_default")
    )
    return (ir.Switch(lowering.span(node), lowering.required(node, "value"), cases),)


def _for_each(lowering: Lowering, node: Node) -> ir.Body:
    target, iterable = lowering.required(node, "left"), lowering.required(node, "right")
    if has_token(node, "in"):
        span = iterable.span
        iterable = ir.Call(span, ir.Attribute(span, ir.Name(span, "Object"), "keys"), (iterable,))
    binding = _BINDINGS.get(lowering.text(node.child_by_field_name("kind")), ir.Binding.BLOCK)
    return (ir.For(lowering.span(node), target, iterable, lowering.body(node, "body"), binding=binding),)


def _for(lowering: Lowering, node: Node) -> ir.Body:
    span, tests = lowering.span(node), lowering.body(node, "condition")
    test = tests[0] if tests else ir.Constant(span, True)
    loop = ir.While(span, test, lowering.body(node, "body"), lowering.body(node, "increment"))
    return (ir.Block(span, (*lowering.body(node, "initializer"), loop)),)


def _while(lowering: Lowering, node: Node) -> ir.Body:
    return (ir.While(lowering.span(node), lowering.required(node, "condition"), lowering.body(node, "body")),)


def _do(lowering: Lowering, node: Node) -> ir.Body:
    test = lowering.required(node, "condition")
    leave = ir.If(test.span, build.negation(test.span, test), (ir.Break(test.span),))
    always = ir.Constant(lowering.span(node.children[0]), True)
    return (ir.While(lowering.span(node), always, lowering.body(node, "body"), (leave,)),)


def _labelled(lowering: Lowering, node: Node) -> ir.Body:
    """A jump to a label is taken for a plain one. A labelled block is a loop that runs once, so it can be left."""
    body, inner = lowering.body(node, "body"), node.child_by_field_name("body")
    if inner and inner.type in _LOOPS:
        return body
    label = lowering.span(node.children[0])
    return (ir.While(lowering.span(node), ir.Constant(label, True), body, (ir.Break(label),)),)


def _try(lowering: Lowering, node: Node) -> ir.Body:
    handlers = []
    if clause := node.child_by_field_name("handler"):
        name = lowering.optional(clause, "parameter")
        caught = (ir.Assign(name.span, name, ir.Opaque(name.span), ir.Binding.BLOCK),) if name else ()
        handlers.append(ir.Block(lowering.span(clause), (*caught, *lowering.body(clause, "body"))))
    final = node.child_by_field_name("finalizer")
    ending = lowering.body(final, "body") if final else ()
    return (ir.Try(lowering.span(node), lowering.body(node, "body"), tuple(handlers), ending),)


def _return(lowering: Lowering, node: Node) -> ir.Body:
    value = lowering.opaque(node) if has_own_error(node) else lowering.operand(node) if named_children(node) else None
    return (ir.Return(lowering.span(node), value),)


def _throw(lowering: Lowering, node: Node) -> ir.Body:
    return (ir.Raise(lowering.span(node), lowering.operand(node)),)


def _jump(lowering: Lowering, node: Node) -> ir.Body:
    return ((ir.Break if node.type == "break_statement" else ir.Continue)(lowering.span(node)),)


STATEMENTS: Statements = {
    **dict.fromkeys(_WITHOUT_EFFECT, _nothing),
    "expression_statement": _expression,
    "lexical_declaration": _declaration,
    "using_declaration": _declaration,
    "variable_declaration": _declaration,
    "statement_block": _braces,
    "if_statement": _if,
    "switch_statement": _switch,
    "for_in_statement": _for_each,
    "for_statement": _for,
    "while_statement": _while,
    "do_statement": _do,
    "labeled_statement": _labelled,
    "try_statement": _try,
    "return_statement": _return,
    "throw_statement": _throw,
    "break_statement": _jump,
    "continue_statement": _jump,
}
