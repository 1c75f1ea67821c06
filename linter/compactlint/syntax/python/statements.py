"""Lowers Python's statements."""

from collections.abc import Iterable

from compactlint.syntax import build, ir
from compactlint.syntax.limits import stack_room
from compactlint.syntax.python.dispatch import Handlers, registrar
from compactlint.syntax.python.expressions import arguments, expression, optional, parameters, symbol
from compactlint.syntax.python.parser import cst, dotted_name
from compactlint.syntax.python.patterns import Matcher
from compactlint.syntax.python.scope import Scope

_HANDLERS: Handlers[ir.Body] = {}
_lowers = registrar(_HANDLERS)


def statement(node: cst.CSTNode, scope: Scope) -> ir.Body:
    """`pass` and `type` leave no node."""
    lower = _HANDLERS.get(type(node))
    return lower(node, scope) if lower else ()


def block(nodes: Iterable[cst.CSTNode], scope: Scope) -> ir.Body:
    return tuple([lowered for node in nodes for lowered in statement(node, scope)])


def _clause(node: cst.Else | cst.Finally | cst.If | None, scope: Scope) -> ir.Body:
    return () if node is None else statement(node if isinstance(node, cst.If) else node.body, scope)


@_lowers
def _suite(node: cst.SimpleStatementLine | cst.SimpleStatementSuite | cst.IndentedBlock, scope: Scope) -> ir.Body:
    return block(node.body, scope)


@_lowers
def _expression(node: cst.Expr, scope: Scope) -> ir.Body:
    value = expression(node.value, scope)
    return () if isinstance(value, ir.Constant) or type(node.value) is cst.Ellipsis else (value,)


@_lowers
def _assign(node: cst.Assign, scope: Scope) -> ir.Body:
    span, value = scope.span(node), expression(node.value, scope)
    for place in reversed(node.targets):
        target = expression(place.target, scope)
        value = scope.assign(span if place is node.targets[0] else build.between(target.span, span), target, value)
    return (value,)


@_lowers
def _annotated(node: cst.AnnAssign, scope: Scope) -> ir.Body:
    assign = scope.assign(scope.span(node), expression(node.target, scope), optional(node.value, scope))
    assign.annotation, assign.declared = scope.annotation(node.annotation)
    assign.is_class_variable = build.first_name(scope.span(node.annotation.annotation)).endswith("ClassVar")
    return (assign,)


@_lowers
def _augmented(node: cst.AugAssign, scope: Scope) -> ir.Body:
    assign = scope.assign(scope.span(node), expression(node.target, scope), expression(node.value, scope))
    assign.operator = symbol(node.operator)
    return (assign,)


@_lowers
def _outer_names(node: cst.Global | cst.Nonlocal, scope: Scope) -> ir.Body:
    scope.outer_names.update(item.name.value for item in node.names)
    return ()


@_lowers
def _delete(node: cst.Del, scope: Scope) -> ir.Body:
    target = expression(node.target, scope)
    if isinstance(target, ir.Sequence):
        return tuple(ir.Delete(item.span, item) for item in target.items)
    return (ir.Delete(scope.span(node), target),)


@_lowers
def _return(node: cst.Return, scope: Scope) -> ir.Body:
    return (ir.Return(scope.span(node), optional(node.value, scope)),)


@_lowers
def _jump(node: cst.Break | cst.Continue, scope: Scope) -> ir.Body:
    return ((ir.Break if isinstance(node, cst.Break) else ir.Continue)(scope.span(node)),)


@_lowers
def _raise(node: cst.Raise, scope: Scope) -> ir.Body:
    return (ir.Raise(scope.span(node), optional(node.exc, scope)),)


@_lowers
def _assert(node: cst.Assert, scope: Scope) -> ir.Body:
    span, test = scope.span(node), expression(node.test, scope)
    return (ir.If(span, build.negation(test.span, test), (ir.Raise(span, optional(node.msg, scope)),)),)


@_lowers
def _import(node: cst.Import | cst.LazyImport, scope: Scope) -> ir.Body:
    imports = []
    for name in node.names:
        module = name.evaluated_name if name.asname else name.evaluated_name.partition(".")[0]
        imports.append(ir.Import(scope.span(node), module, None, name.evaluated_alias or module))
    return tuple(imports)


@_lowers
def _import_from(node: cst.ImportFrom | cst.LazyImportFrom, scope: Scope) -> ir.Body:
    span, module = scope.span(node), "." * len(node.relative) + (dotted_name(node.module) if node.module else "")
    if isinstance(node.names, cst.ImportStar):
        return (ir.Import(span, module, "*", "*"),)
    members = ((name.evaluated_name, name.evaluated_alias) for name in node.names)
    return tuple(ir.Import(span, module, member, alias or member) for member, alias in members)


@_lowers
def _if(node: cst.If, scope: Scope) -> ir.Body:
    test, then = expression(node.test, scope), statement(node.body, scope)
    return (ir.If(scope.span(node), test, then, _clause(node.orelse, scope)),)


@_lowers
def _for(node: cst.For, scope: Scope) -> ir.Body:
    target, iterable = expression(node.target, scope), expression(node.iter, scope)
    body, otherwise = statement(node.body, scope), _clause(node.orelse, scope)
    return (ir.For(scope.span(node), target, iterable, body, otherwise, scope.binding(target)),)


@_lowers
def _while(node: cst.While, scope: Scope) -> ir.Body:
    test, body = expression(node.test, scope), statement(node.body, scope)
    return (ir.While(scope.span(node), test, body, otherwise=_clause(node.orelse, scope)),)


@_lowers
def _with(node: cst.With, scope: Scope) -> ir.Body:
    opened = []
    for item in node.items:
        value = expression(item.item, scope)
        if item.asname:
            value = scope.assign(scope.span(item), expression(item.asname.name, scope), value)
        opened.append(value)
    return (ir.Block(scope.span(node), (*opened, *statement(node.body, scope))),)


def _handler(node: cst.ExceptHandler | cst.ExceptStarHandler, scope: Scope) -> ir.Block:
    caught: ir.Body = ()
    if node.name:
        name = expression(node.name.name, scope)
        caught = (scope.assign(name.span, name, ir.Opaque(name.span)),)
    return ir.Block(scope.span(node), caught + statement(node.body, scope))


@_lowers
def _try(node: cst.Try | cst.TryStar, scope: Scope) -> ir.Body:
    body = statement(node.body, scope) + _clause(node.orelse, scope)
    handlers = tuple(_handler(handler, scope) for handler in node.handlers)
    return (ir.Try(scope.span(node), body, handlers, _clause(node.finalbody, scope)),)


@_lowers
def _match(node: cst.Match, scope: Scope) -> ir.Body:
    whole, subject = scope.span(node), expression(node.subject, scope)
    opening: ir.Body = ()
    if not isinstance(subject, ir.Name | ir.Attribute):
        # It is evaluated once, so the tests read it from a variable that no code can name.
        variable = ir.Name(subject.span, f"<match {whole.start}>")
        opening, subject = (ir.Assign(subject.span, variable, subject),), variable
    chain: ir.Body = ()
    for case, body in reversed([(case, statement(case.body, scope)) for case in node.cases]):
        matcher = Matcher(scope)
        matcher.match(case.pattern, subject)
        span, captures = build.between(scope.span(case), whole), tuple(matcher.captures)
        if case.guard:
            guard = expression(case.guard, scope)
            test = build.joined(build.between(span, guard.span), "and", [*matcher.tests, guard])
            chain = (*captures, ir.If(span, test, body, chain))
        elif matcher.tests:
            test = build.joined(build.between(span, matcher.tests[-1].span), "and", matcher.tests)
            chain = (ir.If(span, test, captures + body, chain),)
        else:
            chain = captures + body
    return opening + chain


def _decorators(node: cst.FunctionDef | cst.ClassDef, scope: Scope) -> ir.Body:
    return tuple(expression(decorator.decorator, scope) for decorator in node.decorators)


@stack_room()
def function_parts(node: cst.FunctionDef, scope: Scope) -> ir.FunctionParts:
    inner = scope.inner()
    body, returns = statement(node.body, inner), scope.annotation(node.returns)
    given, decorators = parameters(node.params, scope), _decorators(node, scope)
    return ir.FunctionParts(given, body, decorators, inner.is_generator, *returns)


@stack_room()
def class_parts(node: cst.ClassDef, scope: Scope) -> ir.ClassParts:
    bases, keywords = arguments(node.bases, scope)
    return ir.ClassParts(bases, statement(node.body, scope.inner()), _decorators(node, scope), keywords)


@_lowers
def _definition(node: cst.FunctionDef | cst.ClassDef, scope: Scope) -> ir.Body:
    span, name = scope.span(node), node.name.value
    if node.decorators:
        span = build.between(scope.span(node.decorators[0]), span)
    value: ir.Node
    if isinstance(node, cst.ClassDef):
        value = ir.Class(span, name, lambda: class_parts(node, scope))
    else:
        names = tuple(build.first_name(scope.span(one)) for one in node.decorators)
        value = ir.Function(span, name, lambda: function_parts(node, scope), decorated_with=names)
    return (scope.assign(span, expression(node.name, scope), value),)
