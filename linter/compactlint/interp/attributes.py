"""Reading an attribute or an index of any value, and assigning to any target."""

import posixpath

from msgspec.structs import replace

from compactlint.base.source import Span
from compactlint.interp import classes
from compactlint.interp.guards import ALWAYS, fresh
from compactlint.interp.invocation import invoke
from compactlint.interp.machine import Machine
from compactlint.interp.mappings import copy_record, key_of, read, write
from compactlint.interp.modules import ModuleScope, ModuleValue, exported, value_in
from compactlint.interp.operations import compute, derive, present
from compactlint.interp.scopes import ClassValue, Closure, Instance, Lazy, Scope, Super
from compactlint.interp.sequences import extend, item_at, length, remove, repeat_growth, set_item, slice_of
from compactlint.interp.trace import Action
from compactlint.interp.values import (
    ABSENT,
    Choice,
    Container,
    Entry,
    Items,
    Known,
    Record,
    Text,
    Thunk,
    Unknown,
    Value,
    either,
    is_nothing,
    listing,
    options,
    overridable,
    passing,
    string_of,
)
from compactlint.syntax import ir


def attribute(machine: Machine, owner: Value, name: str, span: Span) -> Value:
    value = machine.each(owner, lambda option: _attribute(machine, option, name, span))
    if _is_volatile(owner, value):
        machine.has_read_volatile = True
        if machine.havocs_volatile:
            return derive(name, span, owner, machine.library("?volatile"))
    return value


def _is_volatile(owner: Value, value: Value) -> bool:
    """Whether other code is likely to change this: a flag in a table of many rows, or an object's unset field."""
    if type(owner) is Choice and sum(type(row) is Record for _, row in owner.options) > 2:
        return any(type(flag) is Known and isinstance(flag.value, bool) for _, flag in options(value))
    return type(owner) is Instance and type(value) is Known and value.value is None


def _attribute(machine: Machine, owner: Value, name: str, span: Span) -> Value:
    if name == "length" and isinstance(owner, Items | Known | Text | Unknown) and not is_nothing(owner):
        return length(machine, owner, span)
    if type(owner) is Instance:
        return classes.instance_attribute(machine, owner, name, span)
    if isinstance(owner, Record):
        value = read(machine, owner, name, span)
        return value.bound_to(owner) if type(value) is Closure and span.family.has_this else value
    if type(owner) is Unknown and owner.thunk.resolved:
        return attribute(machine, owner.thunk.resolved, name, span)
    if type(owner) is Unknown:
        is_new = name not in owner.entries
        value = read(machine, owner, name, span)
        if is_new and owner.thunk.follow and type(value) is Unknown:
            value.thunk = Thunk(lambda: attribute(machine, followed(owner), name, span))
        return value
    if type(owner) is ModuleValue:
        value = exported(machine, owner, name)
        return Unknown(span) if value is ABSENT else value
    if type(owner) is ClassValue:
        return classes.class_attribute(machine, owner, name, span)
    if type(owner) is Super:
        of = owner.receiver.of if type(owner.receiver) is Instance else owner.after
        order = classes.ancestors(machine, of)
        later = order[order.index(owner.after) + 1 :] if owner.after in order else []
        value = classes.member(machine, later, name, owner.receiver, span)
        return Unknown(span) if value is ABSENT else value
    if is_nothing(owner):
        return ABSENT
    if name == "size" and type(owner) is Items:
        return length(machine, owner, span)
    if name == "parent" and string_of(owner) is not None:  # a path
        return compute(posixpath.dirname, span, owner)
    # An enum's member stands for its value.
    if name == "value" and type(owner) is Known:
        return owner
    member = derive(name, span, owner)
    member.name = f"?.{name}"
    return member


def followed(value: Value) -> Value:
    """Work out a deferred value after all. From then on it stands for the result."""
    if type(value) is not Unknown:
        return value
    if follow := value.thunk.follow:
        value.thunk = replace(value.thunk, follow=None)
        result = followed(follow())
        value.thunk = replace(value.thunk, resolved=None if result is value else result)
    return value.thunk.resolved or value


def index(machine: Machine, owner: Value, key: Value, span: Span) -> Value:
    def one(container: Value, which: Value) -> Value:
        name = string_of(which)
        if type(container) is Items or (isinstance(container, Container) and container.items and name is None):
            return item_at(machine, container, which, span)
        if isinstance(container, Record) and which.taints:
            keys = [Known(str(key)) for key in container.entries]
            machine.log(Action.COMPARE, which, listing(None, *keys, *(rest for _, rest in container.rest)), span)
        if isinstance(container, Record | Unknown) and (type(container) is not Instance or name is None):
            return read(machine, container, key_of(which), span)
        if type(container) is Known and not is_nothing(container):
            return compute(lambda text, position: text[position], span, container, which, name="[]")
        if name is not None or is_nothing(container):
            return _attribute(machine, container, name or "", span)
        return derive("[]", span, container, which)

    return machine.each(owner, lambda container: machine.each(key, lambda which: one(container, which)))


def assign(machine: Machine, target: ir.Node, value: Value, binding: ir.Binding, written: Span | None = None) -> None:
    match target:
        case ir.Name(name=name):
            set_variable(machine, _scope_for(machine, name, binding), name, value, target.span)
        case ir.Attribute(owner=owner, name=name):
            key_span = replace(target.span, start=target.span.end - len(name))
            store(machine, machine.evaluate(owner), Known(name, key_span), value, target.span, written)
        case ir.Index(owner=owner, key=key):
            store(machine, machine.evaluate(owner), machine.evaluate(key), value, target.span, written)
        case ir.Slice():
            _assign_slice(machine, target, value)
        case ir.Default(target=inner, value=default):
            if type(value) is Unknown:
                value = overridable(machine.evaluate(default), value)
            elif not machine.when.implies(supplied := present(value)):
                value = either(supplied, value, machine.evaluate(default))
            assign(machine, inner, value, binding)
        case ir.Sequence(items=items):
            _unpack(machine, items, value, binding)
        case ir.Mapping(entries=entries):
            _destructure(machine, entries, value, binding)


def _scope_for(machine: Machine, name: str, binding: ir.Binding) -> Scope:
    scope = machine.scope
    if binding is ir.Binding.BLOCK:
        return scope
    if binding is ir.Binding.FUNCTION:
        return scope.function_scope
    holder = scope.find(name)
    while holder is None and scope.parent:
        scope = scope.parent
    return holder or scope


def set_variable(machine: Machine, scope: Scope, name: str, value: Value, span: Span) -> None:
    assigned = scope.assigned.get(name, scope.born) if name in scope.variables else machine.when
    if name in scope.variables:
        assigned = assigned if machine.when.implies(assigned) else assigned | machine.when
        guard = machine.when.given(assigned)
        if guard is not ALWAYS or type(scope.variables[name]) is not Lazy:
            old = value_in(scope, name)
            machine.log(Action.REPLACE, old, value, span, name)
            value = either(guard, repeat_growth(machine, old, value), old)
    scope.assigned[name] = assigned
    if type(scope) is ModuleScope and machine.is_in_function:
        machine.log(Action.WRITE, ModuleValue(scope.module.source.path), value, span, name)
    if type(value) is Record:
        running = machine.stack
        machine.log(Action.BIND, Value(running[-1].span if running else None), value, span, name)
    scope.variables[name] = value


def store(machine: Machine, owner: Value, key: Value, value: Value, span: Span, written: Span | None = None) -> None:
    def one(container: Value, which: Value) -> Value:
        if isinstance(container, Items | Unknown) and string_of(which) == "length":
            remove(machine, container, span, value, lambda _: ALWAYS if _is_zero(value) else fresh())
        elif type(container) is Items:
            set_item(machine, container, which, value, span)
        elif type(container) is Instance and (setter := classes.setter_of(machine, container, string_of(which) or "")):
            invoke(machine, setter, passing(span, value))
        elif type(container) is ClassValue:
            classes.set_class_attribute(machine, container, string_of(which) or "", value, span)
        elif isinstance(container, Container):
            name = string_of(which)
            if type(container) is Instance and name and not container.born.implies(machine.when):
                classes.keep_class_default(machine, container, name, span)
            if name in container.entries:
                repeat_growth(machine, container.entries[name].value, value)
            entry = Entry(value, which.span, written, is_certain=written is not None, key_taints=which.taints)
            write(machine, container, key_of(which), entry, span)
            if type(container) is Instance and container.havocked is not None:
                container.havocked.add(string_of(which) or "")
        elif type(container) is ModuleValue and (module := machine.modules.get(container.path)):
            set_variable(machine, module, string_of(which) or "", value, span)
        return ABSENT

    machine.each(owner, lambda container: machine.each(key, lambda which: one(container, which)))


def _is_zero(value: Value) -> bool:
    return type(value) is Known and value.value == 0


def _assign_slice(machine: Machine, target: ir.Slice, value: Value) -> None:
    lower = machine.evaluate(target.lower) if target.lower else Known(0)
    upper = machine.evaluate(target.upper) if target.upper else None

    def one(container: Value) -> Value:
        if isinstance(container, Items | Unknown):
            replacement = Items(target.span, machine.when)
            extend(machine, replacement, value, target.span)
            if upper is None or not _is_zero(upper):
                takes_all = _is_zero(lower) and upper is None
                remove(machine, container, target.span, upper or lower, lambda _: ALWAYS if takes_all else fresh())
            kept = len(container.items)
            extend(machine, container, replacement, target.span)
            if _is_zero(lower):
                container.items = container.items[kept:] + container.items[:kept]
        return ABSENT

    machine.each(machine.evaluate(target.owner), one)


def _unpack(machine: Machine, targets: ir.Body, value: Value, binding: ir.Binding) -> None:
    after_spread = False
    for position, target in enumerate(targets):
        if isinstance(target, ir.Spread):
            after_spread = True
            bounds = Known(position), Known(position + 1 - len(targets) or None)
            rest = machine.each(value, lambda one: slice_of(machine, one, *bounds, target.span))  # noqa: B023
            assign(machine, target.value, rest, binding)
        else:
            place = Known(position - len(targets) if after_spread else position)
            assign(machine, target, index(machine, value, place, target.span), binding)


def _destructure(machine: Machine, entries: tuple[ir.Pair | ir.Spread, ...], value: Value, binding: ir.Binding) -> None:
    taken = []
    for entry in entries:
        if isinstance(entry, ir.Pair):
            taken.append(key := machine.evaluate(entry.key))
            name = string_of(key)
            part = attribute(machine, value, name, entry.span) if name else index(machine, value, key, entry.span)
            assign(machine, entry.value, part, binding)
        else:
            rest = copy_record(machine, value, entry.span)
            rest.entries.update({key_of(key): Entry(ABSENT) for key in taken})
            assign(machine, entry.value, rest, binding)
