"""Decides what a call means: the project's own code, a built-in, a known client, or code that cannot be seen."""

from functools import partial

from msgspec.structs import replace

from compactlint.interp import classes, construction
from compactlint.interp.attributes import attribute, followed, store
from compactlint.interp.expressions import build_record
from compactlint.interp.external import call_external, containers_among
from compactlint.interp.following import follow_call, is_handed_something
from compactlint.interp.guards import NEVER
from compactlint.interp.invocation import invoke, invoke_decorated
from compactlint.interp.machine import Machine, handles
from compactlint.interp.mappings import key_value
from compactlint.interp.scopes import ClassValue, Closure, Instance, Super
from compactlint.interp.sequences import copy_items, elements_given, is_exact
from compactlint.interp.stdlib import registry
from compactlint.interp.values import (
    ABSENT,
    Arguments,
    Choice,
    Items,
    Native,
    Record,
    Unknown,
    Value,
    containers,
    is_nothing,
    unknown_from,
)
from compactlint.semantic import outline
from compactlint.syntax import ir

_EXITS = ("sys.exit", "exit", "quit", "process.exit", "os._exit")


@handles(ir.Call)
def _call(machine: Machine, node: ir.Call) -> Value:
    callee = node.callee
    if not isinstance(callee, ir.Attribute):
        return call(machine, machine.evaluate(callee), _evaluate_arguments(machine, node))
    receiver = machine.evaluate(callee.owner)
    arguments = _evaluate_arguments(machine, node)
    if callee.name == "concat" and type(receiver) is Choice and containers(receiver):
        # One list with conditional elements, where a list for each alternative would double with every `if`.
        receiver = copy_items(machine, node.span, receiver)
    return machine.each(receiver, lambda option: call_method(machine, option, callee, arguments))


def _evaluate_arguments(machine: Machine, node: ir.Call) -> Arguments:
    positional, is_open = [], False
    for argument in node.arguments:
        if not isinstance(argument, ir.Spread):
            positional.append(machine.evaluate(argument))
        elif type(spread := machine.evaluate(argument.value)) is Items and is_exact(
            elements_given(spread, machine.when)
        ):
            positional += [item.value for item in elements_given(spread, machine.when)]
        else:
            positional.append(registry.Splat(spread))
            is_open = True
    keywords = build_record(machine, node.keywords, node.span) if node.keywords else Record(node.span, machine.when)
    return Arguments(positional, keywords, node.span, is_open, node)


def call_method(machine: Machine, receiver: Value, node: ir.Attribute, arguments: Arguments) -> Value:
    name = node.name
    if is_nothing(receiver):
        return ABSENT
    if type(receiver) is Unknown:
        if f"{receiver.name}.{name}" in registry.FUNCTIONS:
            return call(machine, attribute(machine, receiver, name, node.span), arguments)
        if receiver.thunk.follow and (name in machine.focus or machine.observer.matters(*arguments.values)):
            resolved = followed(receiver)
            if resolved is not receiver and not (type(resolved) is Unknown and resolved.name[0] == "?"):
                return machine.each(resolved, lambda option: call_method(machine, option, node, arguments))
    is_own = isinstance(receiver, Record) and (type(receiver) is Instance or _is_callable_entry(receiver, name))
    if not is_own and (result := registry.call_method(machine, receiver, name, arguments)) is not None:
        return result
    method = attribute(machine, receiver, name, node.span)
    is_external = type(method) is Unknown and method.name[0] == "?"
    if is_external or (type(method) is Closure and method.owner and _is_abstract(machine, method, arguments)):
        if type(receiver) is Instance and (result := registry.call_method(machine, receiver, name, arguments)):
            return result
        if owner := _likely_owner(machine, receiver, name, arguments):
            machine.is_guessing = True
            instance = construction.symbolic_instance(machine, owner)
            for key, entry in receiver.entries.items() if type(receiver) is Unknown else ():
                if entry.key_span:  # it was assigned
                    store(machine, instance, key_value(key, entry), entry.value, entry.key_span, entry.value_span)
            method = attribute(machine, instance, name, node.span)
        elif not is_external:
            method = Unknown(node.span, name=f"?.{name}")
    elif method is ABSENT:
        method = unknown_from(node.span, receiver).child(f".{name}", node.span)
    return call(machine, method, arguments)


def _is_callable_entry(receiver: Record, name: str) -> bool:
    return name in receiver.entries and isinstance(receiver.entries[name].value, Closure | Native | ClassValue)


def _is_abstract(machine: Machine, method: Closure, arguments: Arguments) -> bool:
    is_needed = method.function.name in machine.focus or machine.observer.matters(*arguments.values)
    return is_needed and outline.is_abstract(method.function)


def _likely_owner(machine: Machine, receiver: Value, name: str, arguments: Arguments) -> ClassValue | None:
    """The class behind an interface: the one we came from, the receiver's maker, or the only one with the method."""
    if name in machine.likely_owners:
        return machine.likely_owners[name]()
    if maker := classes.maker_of(machine, receiver, name):
        return maker
    if not machine.observer.matters(*containers_among(arguments)):
        return None
    if any(function.name == name for function in machine.stack):
        return None  # a repository's `add` calls its database's `add`, and not itself
    found = machine.program.definers(name, _interface_of(receiver), arguments.span.source)
    return classes.class_named(machine, *found[0]) if len(found) == 1 else None


def _interface_of(receiver: Value) -> str:
    if type(receiver) is Instance:
        return receiver.of.node.name
    return receiver.declared.rpartition(".")[2] if type(receiver) is Unknown else ""


def call(machine: Machine, callee: Value, arguments: Arguments) -> Value:
    if arguments.is_open and any(type(value) is registry.Splat for value in arguments.positional):
        fixed = [value for value in arguments.positional if type(value) is not registry.Splat]
        spreads = [value.value for value in arguments.positional if type(value) is registry.Splat]
        is_own = isinstance(callee, Closure | ClassValue)
        arguments = replace(arguments, positional=fixed if is_own else [*fixed, unknown_from(arguments.span, *spreads)])
    return machine.each(callee, lambda option: _call_one(machine, option, arguments))


def _call_one(machine: Machine, callee: Value, arguments: Arguments) -> Value:
    if type(callee) is Closure and callee.is_undecorated:
        return invoke(machine, callee, arguments)
    if type(callee) is Closure:
        run = partial(invoke_decorated, machine, callee, arguments)
        return follow_call(machine, callee.function, run, arguments, has_tracked=classes.holds_tracked(machine, callee))
    if type(callee) is ClassValue:
        return follow_call(
            machine, callee.node, partial(construction.instantiate, machine, callee, arguments), arguments
        )
    if type(callee) is Native:
        return callee.run(arguments)
    if type(callee) is Super:
        if not arguments.span.family.has_callable_super:
            return callee
        return call(machine, attribute(machine, callee, "__init__", arguments.span), arguments)
    if type(callee) is Instance:
        return call(machine, attribute(machine, callee, "__call__", arguments.span), arguments)
    if type(callee) is not Unknown:
        return Unknown(arguments.span)
    if callee.thunk.resolved:
        return call(machine, callee.thunk.resolved, arguments)
    if callee.thunk.follow and is_handed_something(machine, arguments) and (found := followed(callee)) is not callee:
        return call(machine, found, arguments)
    if callee.name in _EXITS:
        machine.when = NEVER
        return ABSENT
    if function := registry.FUNCTIONS.get(callee.name):
        return function(machine, arguments) or call_external(machine, callee, arguments)
    return machine.observer.intercept(callee, arguments) or call_external(machine, callee, arguments)
