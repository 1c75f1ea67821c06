"""Makes instances: by a constructor, from declared fields, or as code that we have not seen would."""

from msgspec.structs import replace

from compactlint.base.source import Span
from compactlint.interp.classes import ancestors, derives_from, fields, foreign_bases, member
from compactlint.interp.guards import ALWAYS
from compactlint.interp.invocation import bind_arguments, invoke, typed, unknown_arguments
from compactlint.interp.machine import Machine
from compactlint.interp.mappings import copy_record, index_fields, merge
from compactlint.interp.scopes import ClassValue, Closure, Instance, Scope
from compactlint.interp.sequences import copy_items
from compactlint.interp.validators import validate
from compactlint.interp.values import (
    ABSENT,
    Arguments,
    Container,
    Entry,
    Items,
    Record,
    Unknown,
    Value,
    overridable,
)
from compactlint.semantic import outline
from compactlint.syntax import ir

_INERT_BASES = ("object", "ABC", "Generic", "Protocol")


def instantiate(machine: Machine, of: ClassValue, arguments: Arguments) -> Value:
    if derives_from(machine, of, "Enum"):
        return arguments.get(0)
    if derives_from(machine, of, "TypedDict"):
        return arguments.keywords
    instance = Instance(of, arguments.span, machine.when)
    machine.built.append(instance)
    order = ancestors(machine, of)
    constructor = member(machine, order, "__init__", instance, arguments.span)
    if type(constructor) is not Closure and _has_implied_constructor(machine, order):
        _fill_fields(machine, instance, order, arguments)
    if of.node.span.family.has_instance_fields:
        _initialise_fields(machine, instance, order)
    if type(constructor) is Closure:
        invoke(machine, constructor, arguments)
    return instance


def _has_implied_constructor(machine: Machine, order: list[ClassValue]) -> bool:
    """Whether a decorator or a library's base class may give a class a constructor that sets its fields."""
    if any(of.node.parts.decorators for of in order) and order[0].node.span.family.decorators_wrap:
        return True
    return any(base.name.rpartition(".")[2] not in _INERT_BASES for base in foreign_bases(machine, order[0]))


def _initialise_fields(machine: Machine, instance: Instance, order: list[ClassValue]) -> None:
    for of in reversed(order):
        scope = Scope(of.scope, ALWAYS)
        scope.variables["this"] = instance
        with machine.elsewhere(scope):
            for name, node in fields(of):
                if node.value is not None and not isinstance(node.value, ir.Function):
                    instance.entries[name] = Entry(machine.evaluate(node.value), node.target.span, node.value.span)


def _is_field(name: str, node: ir.Assign) -> bool:
    return not outline.definition(node) and name != "model_config" and not node.is_class_variable


def _fill_fields(machine: Machine, instance: Instance, order: list[ClassValue], arguments: Arguments) -> None:
    """Construct a dataclass, a model or a settings class from its declared fields."""
    declared = {name: node for of in reversed(order) for name, node in fields(of) if _is_field(name, node)}
    if instance.of.node.span.family.has_instance_fields or not declared:
        merge(instance, arguments.keywords)
        return
    # Settings come from the environment, and a model built with no arguments is a set of defaults for a user to change.
    is_blank = not arguments.positional and not arguments.keywords.entries and "type" not in declared
    is_changeable = derives_from(machine, instance.of, "Settings") or (
        is_blank and derives_from(machine, instance.of, "BaseModel")
    )
    supplied = set()
    parameters = tuple(ir.Parameter(node.span, node.target) for node in declared.values())
    for (name, node), given in zip(declared.items(), bind_arguments(machine, parameters, arguments), strict=True):

        def default(name: str = name, node: ir.Assign = node) -> Value:
            return _own_copy(machine, member(machine, order, name, instance, node.span), node.span)

        value = given.value
        if value is not ABSENT and not given.is_uncertain:
            supplied.add(name)
        if type(value) is Unknown and node.annotation:
            value = typed(machine, value, node.annotation, instance.of.scope, node)
        if node.value is not None and (given.value is ABSENT or given.is_uncertain):
            value = default() if given.value is ABSENT else overridable(default(), value)
            if is_changeable and not isinstance(value, Container):
                value = overridable(value, Unknown(node.span, name="os.environ[]"))
        if value is not ABSENT:
            written = arguments.keywords.entries.get(name)
            instance.entries[name] = replace(written, value=value) if written else Entry(value, node.target.span)
    for key, entry in arguments.keywords.entries.items():
        instance.entries.setdefault(key, entry)
    if derives_from(machine, instance.of, "NamedTuple"):
        index_fields(instance)
    validate(machine, instance, order, supplied, arguments.span)


def _own_copy(machine: Machine, default: Value, span: Span) -> Value:
    """Each instance gets a list or a mapping of its own."""
    if type(default) is Items:
        return copy_items(machine, default.span or span, default)
    return (
        copy_record(machine, default, default.span) if type(default) is Record and not default.class_name else default
    )


def symbolic_instance(machine: Machine, of: ClassValue) -> Value:
    """An instance that was made, and perhaps used, by code that we have not seen."""
    if of.symbolic is None:
        of.symbolic = Instance(of, of.node.span, ALWAYS)  # a constructor may mention its own class
        with machine.elsewhere(of.scope):
            made = instantiate(machine, of, unknown_arguments(of.node.span))
        if type(made) is not Instance:
            of.symbolic = None
            return Unknown(of.node.span)
        made.havocked = set()
        if "type" in made.entries:
            machine.built.remove(made)  # a class with a tag only declares a shape
        of.symbolic = made
    return of.symbolic
