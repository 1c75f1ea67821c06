"""Classes, and the members of a class or an instance."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from compactlint.base.source import Span
from compactlint.interp.guards import ALWAYS
from compactlint.interp.invocation import invoke, typed, unknown_arguments
from compactlint.interp.machine import Machine, handles
from compactlint.interp.mappings import read, stored
from compactlint.interp.modules import follow_or_defer, scope_of, value_in
from compactlint.interp.scopes import ClassValue, Closure, Instance, Lazy, Scope
from compactlint.interp.sharing import after_changes, allow_for_changes
from compactlint.interp.taints import PARAMETER, Taint
from compactlint.interp.values import (
    ABSENT,
    Container,
    Entry,
    Known,
    Record,
    Unknown,
    Value,
    either,
    listing,
    passing,
    taints_in,
)
from compactlint.semantic import outline
from compactlint.semantic.index import uses_any
from compactlint.syntax import ir


@handles(ir.Class)
def _define(machine: Machine, node: ir.Class) -> Value:
    return ClassValue(node, machine.scope)


def class_named(machine: Machine, module: ir.Module, node: ir.Class) -> ClassValue:
    scope = scope_of(machine, module)
    value = value_in(scope, node.name) if scope.find(node.name) else None
    return value if type(value) is ClassValue and value.node is node else ClassValue(node, scope)


def bases(machine: Machine, of: ClassValue) -> list[Value]:
    if of.bases is None:
        of.bases = []
        with machine.elsewhere(of.scope):
            nodes = [node.owner if isinstance(node, ir.Index) else node for node in of.node.parts.bases]
            found = [machine.evaluate(node) for node in nodes]
            of.bases = [base.thunk.follow() if type(base) is Unknown and base.thunk.follow else base for base in found]
    return of.bases


def ancestors(machine: Machine, of: ClassValue) -> list[ClassValue]:
    """The class and its bases in the project, in the order that members are looked up."""
    order = [of]
    for current in order:
        order += [base for base in bases(machine, current) if type(base) is ClassValue and base not in order]
    return order


def foreign_bases(machine: Machine, of: ClassValue) -> list[Unknown]:
    return [base for ancestor in ancestors(machine, of) for base in bases(machine, ancestor) if type(base) is Unknown]


def derives_from(machine: Machine, of: ClassValue, ending: str) -> bool:
    return any(base.name.endswith(ending) for base in foreign_bases(machine, of))


def fields(of: ClassValue) -> Iterator[tuple[str, ir.Assign]]:
    for node in outline.statements(of.node.parts.body):
        if isinstance(node, ir.Assign) and isinstance(node.target, ir.Name):
            yield node.target.name, node


def _members(machine: Machine, of: ClassValue) -> Scope:
    if of.members is None:
        members = of.members = Scope(of.scope, ALWAYS)

        def lazily(value: ir.Node) -> Lazy:
            def resolve() -> Value:
                with machine.elsewhere(of.scope if value.span.family.has_instance_fields else members):
                    return machine.evaluate(value)

            return Lazy(resolve)

        for name, node in fields(of):
            if isinstance(node.value, ir.Function):
                # A property's setter follows its getter under the same name.
                is_setter = name in members.variables and "setter" in outline.decorator_names(node.value)
                members.variables[ir.setter_key(name) if is_setter else name] = Closure(node.value, of.scope, of)
            elif isinstance(node.value, ir.Name) and node.value.name == name:
                members.variables[name] = Lazy(partial(_outer, of.scope, name))
            elif _is_automatic(machine, of, node):
                is_text = derives_from(machine, of, "StrEnum")
                members.variables[name] = Known(name.lower() if is_text else len(members.variables) + 1, node.span)
            elif node.value is not None:
                members.variables[name] = lazily(node.value)
        _finish_definition(machine, of)
    return of.members


def _is_automatic(machine: Machine, of: ClassValue, field: ir.Assign) -> bool:
    """Whether this is an enum's member whose value `auto()` picks in the usual way."""
    if not isinstance(field.value, ir.Call) or outline.last_name(field.value) != "auto":
        return False
    has_own_way = any(name == "_generate_next_value_" for one in ancestors(machine, of) for name, _ in fields(one))
    return derives_from(machine, of, "Enum") and not has_own_way


def _finish_definition(machine: Machine, of: ClassValue) -> None:
    """Run what may change a class as it is defined: static blocks, `__init_subclass__` and the project's decorators."""
    scope, span = Scope(of.scope, ALWAYS), of.node.span
    scope.variables["this"] = of
    with machine.elsewhere(scope):
        if of.node.span.family.has_instance_fields:
            machine.execute(tuple(node for node in of.node.parts.body if isinstance(node, ir.Block)))
        hook = member(machine, ancestors(machine, of)[1:], "__init_subclass__", of, span)
        # The class's own keywords are not known, so a hook that names any is left to count as a possible change.
        if type(hook) is Closure and all(one.kind == "keywords" for one in hook.function.parts.parameters[1:]):
            invoke(machine, hook.bound_to(of), unknown_arguments(span))
        for node in reversed(of.node.parts.decorators):
            if of.scope.find(outline.root_name(node) or "") and type(decorator := machine.evaluate(node)) is Closure:
                machine.apply(decorator, span, of)


def set_class_attribute(machine: Machine, of: ClassValue, name: str, value: Value, span: Span) -> None:
    members = _members(machine, of)
    members.variables[name] = either(machine.when, value, class_attribute(machine, of, name, span))


def setter_of(machine: Machine, instance: Instance, name: str) -> Closure | None:
    for of in ancestors(machine, instance.of):
        if type(setter := _members(machine, of).variables.get(ir.setter_key(name))) is Closure:
            return setter.bound_to(instance)
    return None


def _outer(scope: Scope, name: str) -> Value:
    holder = scope.find(name)
    return value_in(holder, name) if holder else Unknown(None)


def member(machine: Machine, order: list[ClassValue], name: str, receiver: Value, span: Span) -> Value:
    """Look a name up in classes. A method is bound, and a property is called."""
    for of in order:
        if name not in (members := _members(machine, of)).variables:
            continue
        value = value_in(members, name)
        if type(value) is not Closure:
            return value
        decorators = outline.decorator_names(value.function)
        if "classmethod" in decorators:
            return value.bound_to(receiver.of if type(receiver) is Instance else receiver)
        if not of.node.span.family.has_this and ("staticmethod" in decorators or type(receiver) is not Instance):
            return value
        bound = value.bound_to(receiver)
        if {"property", "cached_property"} & set(decorators):
            getter = partial(invoke, machine, bound, passing(span))
            is_needed = name in machine.focus or holds_tracked(machine, bound)
            return getter() if is_needed else follow_or_defer(machine, span, getter, span)
        return bound
    return ABSENT


def holds_tracked(machine: Machine, method: Closure) -> bool:
    """Whether a method reads an attribute that holds a tracked value, as an accumulator's does."""
    if not isinstance(method.receiver, Record) or not machine.observer.is_tracking(machine.when):
        return False
    entries = method.receiver.entries.items()
    holding = [str(key) for key, entry in entries if any(taint.kind.is_tracked for taint in taints_in(entry.value))]
    methods = [one.name for one in outline.methods(method.owner.node) if uses_any(one, holding)] if method.owner else []
    return uses_any(method.function, holding + methods)


def class_attribute(machine: Machine, of: ClassValue, name: str, span: Span) -> Value:
    value = member(machine, ancestors(machine, of), name, of, span)
    if value is ABSENT:
        value = Unknown(span, name=f"?{of.node.name}.{name}")
        machine.inherited[value] = of
    return value


def maker_of(machine: Machine, value: Value, method: str) -> ClassValue | None:
    """The class with this method that a value came from, as in `Chat.objects.get(id)` or `Chat.findOne(id)`."""
    origins = value.ancestry() if type(value) is Unknown else ()
    of = next((machine.inherited[link] for link in origins if link in machine.inherited), None)
    return of if of and _is_computed(machine, ancestors(machine, of), method) else None


def instance_attribute(machine: Machine, instance: Instance, name: str, span: Span) -> Value:
    order = ancestors(machine, instance.of)
    if name not in instance.entries:
        value = member(machine, order, name, instance, span)
        if value is ABSENT:
            value = _undeclared(machine, instance, name, span)
            if type(value) is Unknown and not instance.rest and not value.declared:
                return instance.undeclared.setdefault(name, value)  # perhaps a library's method, so not a field
        elif type(value) is Closure or _is_computed(machine, order, name):
            return value
        instance.entries[name] = Entry(after_changes(value, name, instance.changed_paths))
    if instance.havocked is not None and name not in instance.havocked:
        instance.havocked.add(name)
        value = instance.entries[name].value
        owners = () if type(value) is Unknown else order
        later = [change for of in owners for change in machine.program.changes_of_attribute(of.node, name)]
        if any(name in _members(machine, of).variables for of in order):
            value = _open_to_subclasses(value)
        instance.entries[name] = replace(instance.entries[name], value=allow_for_changes(machine, value, later))
    return read(machine, instance, name, span)


def _open_to_subclasses(value: Value) -> Value:
    """A class's own default holds here, but the class's users may replace it as a caller would an argument."""
    taints = value.taints | {Taint(PARAMETER)}
    if type(value) is Known:
        return Known(value.value, value.span, taints, value.pieces)
    if isinstance(value, Container):
        value.taints = taints
    return value


def keep_class_default(machine: Machine, instance: Instance, name: str, span: Span) -> None:
    """Before an attribute is set on some paths, give the others what the class says."""
    order = ancestors(machine, instance.of)
    if name not in instance.entries and not _is_computed(machine, order, name):
        default = member(machine, order, name, instance, span)
        if default is not ABSENT:
            instance.entries[name] = Entry(default)


def lacks_attribute(machine: Machine, instance: Instance, name: str, span: Span) -> bool:
    """Whether nothing in a class that we can see whole defines an attribute."""
    order = ancestors(machine, instance.of)
    if name in instance.entries or instance.rest or foreign_bases(machine, instance.of):
        return False
    declared = (field for of in order for field, _ in fields(of))
    return name not in declared and not any(uses_any(one, [name]) for of in order for one in outline.methods(of.node))


def enum_members(machine: Machine, of: ClassValue, span: Span) -> Value:
    if not derives_from(machine, of, "Enum"):
        return Unknown(span)
    names = [name for name, node in fields(of) if not outline.definition(node)]
    return listing(span, *(member(machine, [of], name, of, span) for name in names))


def _is_computed(machine: Machine, order: list[ClassValue], name: str) -> bool:
    return any(type(_members(machine, of).variables.get(name)) is Closure for of in order)


def _undeclared(machine: Machine, instance: Instance, name: str, span: Span) -> Value:
    """An attribute that nothing we saw has set: a library base class's, or one that is injected."""
    value = stored(instance, name, span)
    for of in ancestors(machine, instance.of):
        for field, node in fields(of):
            if field == name and node.annotation:
                return typed(machine, Unknown(span, name=f"?.{name}"), node.annotation, of.scope, node)
    return Unknown(span, name=f"?.{name}") if value is ABSENT else value
