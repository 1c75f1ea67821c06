"""Which variables a statement may change, told without running it."""

import re
from collections.abc import Iterator

from compactlint.semantic.outline import last_name, root_name, statements, top_definitions
from compactlint.syntax import ir
from compactlint.syntax.navigation import children
from compactlint.syntax.words import MUTATORS

_BUILDER_STEP = re.compile(r"(add|set|with|use|enable|register|configure|option)(?![a-z])")


def target_names(target: ir.Node) -> Iterator[str]:
    match target:
        case ir.Sequence(items=parts) | ir.Mapping(entries=parts):
            for part in parts:
                yield from target_names(part)
        case ir.Pair(value=inner) | ir.Spread(value=inner) | ir.Default(target=inner):
            yield from target_names(inner)
        case _ if name := root_name(target):
            yield name


def changed_names(statement: ir.Node) -> Iterator[str]:
    """The variables that a statement binds, or whose contents it may change."""
    for node in statements((statement,)):
        match node:
            case ir.For(target=target, iterable=iterable, body=body):
                yield from (elements := set(target_names(target)))
                if any(name in elements for inner in body for name in _changed_in_place(inner)):
                    yield from _names_in(iterable)
            case ir.Assign(target=target) | ir.Delete(target=target):
                yield from target_names(target)
            case ir.Import(alias=alias):
                yield alias
            case ir.Call(callee=ir.Attribute(owner=owner, name=method)) if method in MUTATORS:
                yield from target_names(owner)
            case ir.Call(arguments=arguments) if node is statement:
                yield from (argument.name for argument in arguments if isinstance(argument, ir.Name))
                yield from _changed_in_place(node)
                if _configures_receiver(node) and (root := root_name(node)):
                    yield root


def _changed_in_place(statement: ir.Node) -> Iterator[str]:
    """The variables whose contents a statement changes by name, or through each of their elements."""
    for node in statements((statement,)):
        match node:
            case ir.Assign(target=ir.Attribute() | ir.Index() as target):
                yield from target_names(target)
            case ir.Call(callee=ir.Attribute(owner=owner, name=method)) if method in MUTATORS:
                yield from target_names(owner)
            case ir.Call(arguments=[target, _, *_]) if last_name(node) in ("assign", "setattr"):
                yield from target_names(target)
            case ir.Call(callee=ir.Attribute(owner=owner, name="forEach"), arguments=[ir.Function() as action]):
                steps = (step.value if isinstance(step, ir.Return) else step for step in action.parts.body)
                if any(next(_changed_in_place(step), None) for step in steps if step):
                    yield from _names_in(owner)


def _names_in(node: ir.Node) -> Iterator[str]:
    if isinstance(node, ir.Name):
        yield node.name
    elif not isinstance(node, ir.Function | ir.Class):
        for child in children(node):
            yield from _names_in(child)


def lent_to_callback(module: ir.Module, statement: ir.Node) -> list[str]:
    """The variables that `configure(callback)` hands to its callback, where `configure` is the module's own."""
    match statement:
        case ir.Call(callee=ir.Name(name=name), arguments=[ir.Function()]):
            for own in top_definitions(module):
                if own.name == name and isinstance(own, ir.Function):
                    calls = (step for step in own.parts.body if isinstance(step, ir.Call))
                    return [lent for call in calls for lent in changed_names(call)]
    return []


def _configures_receiver(chain: ir.Node) -> bool:
    """Whether one of a chain of calls is named like a builder's step, as in `plan.with_beta(…).done()`."""
    while isinstance(chain, ir.Call) and isinstance(chain.callee, ir.Attribute):
        if _BUILDER_STEP.match(chain.callee.name):
            return True
        chain = chain.callee.owner
    return False
