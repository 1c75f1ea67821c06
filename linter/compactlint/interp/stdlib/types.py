"""Tests of a value's type and truth."""

import re

from compactlint.interp import classes
from compactlint.interp.guards import NEVER, Guard, any_of, certain
from compactlint.interp.machine import Machine
from compactlint.interp.mappings import type_is
from compactlint.interp.operations import boolean, derive, is_null, truth
from compactlint.interp.scopes import ClassValue, Closure, Instance
from compactlint.interp.sequences import elements
from compactlint.interp.stdlib.registry import function
from compactlint.interp.trace import Action
from compactlint.interp.values import (
    ABSENT,
    Arguments,
    Items,
    Known,
    Native,
    Record,
    Text,
    Unknown,
    Value,
    options,
)

_CLASS_NAME = re.compile(r"[A-Z]\w*[a-z]\w*")
# The basic type that each built-in class stands for.
_BASIC = {
    **dict.fromkeys(("list", "tuple", "set", "frozenset", "Sequence", "Array"), "list"),
    **dict.fromkeys(("dict", "Mapping", "MutableMapping"), "mapping"),
    **dict.fromkeys(("int", "float"), "number"),
    "str": "string",
    "bool": "boolean",
}
_BASIC_OF_VALUE: dict[type[Value], str] = {Text: "string", Items: "list", Closure: "function", Native: "function"}


def _basic_type(value: Value) -> str | None:
    if type(value) is Known:
        return _BASIC.get(type(value.value).__name__, "null")
    if type(value) is Unknown:
        return "string" if value.name == "?string" else None
    if isinstance(value, Record):
        return "object" if value.class_name else "mapping"
    return _BASIC_OF_VALUE.get(type(value), "undefined")


def type_name(value: Value) -> Value:
    """What `typeof` says."""
    basic = _basic_type(value)
    if basic is None:
        return derive("typeof", None, value)
    return Known("object" if basic in ("list", "mapping", "null") else basic)


def is_class(value: Value) -> bool:
    """One of the project's, a built-in one, or a library's, going by its name."""
    name = value.name.rpartition(".")[2] if type(value) is Unknown else ""
    return type(value) is ClassValue or name in _BASIC or _CLASS_NAME.fullmatch(name) is not None


def instance_test(machine: Machine, value: Value, kinds: Value) -> Guard:
    wanted = [item.value for item in elements(kinds)] if type(kinds) is Items else [kinds]
    return any_of(guard & _is_instance(machine, one, kind) for guard, one in options(value) for kind in wanted)


def _is_instance(machine: Machine, value: Value, kind: Value) -> Guard:
    name = kind.name.rpartition(".")[2] if type(kind) is Unknown else ""
    wanted, actual = _BASIC.get(name), _basic_type(value)
    if type(value) is Unknown and actual is None:
        return _has_basic_type(value, wanted) if wanted else truth(derive("instanceof", None, value, kind))
    if wanted:
        return certain(wanted == actual)
    if isinstance(value, Record) and value.class_name:
        return _is_of_class(machine, value, kind, name)
    return NEVER if is_class(kind) else truth(Unknown(None))


def _has_basic_type(value: Unknown, wanted: str) -> Guard:
    if wanted not in ("list", "mapping"):
        return type_is(value, wanted)
    # To `typeof` both are objects, so a second question tells them apart.
    return type_is(value, "object") & type_is(derive("shape", None, value), wanted) & ~is_null(value)


def _is_of_class(machine: Machine, value: Record, kind: Value, name: str) -> Guard:
    if type(value) is Instance and type(kind) is ClassValue:
        return certain(kind in classes.ancestors(machine, value.of))
    if type(value) is not Record or not name or "type" not in value.entries:
        return truth(derive("instanceof", None, kind, value))
    tag = value.entries["type"].value
    if kind.span and any(taint.kind.is_tag for taint in tag.taints):
        machine.log(Action.COMPARE, tag, Known(name.lower()), kind.span)
    # A library's classes are told apart by name: `AsyncClient` and `Client` are both a `Client`.
    return certain(name.endswith((value.class_name, "BaseModel")))


@function("isinstance")
def _isinstance(machine: Machine, arguments: Arguments) -> Value:
    return boolean(instance_test(machine, arguments.get(0), arguments.get(1)), arguments.span)


@function("Array.isArray")
def _is_array(machine: Machine, arguments: Arguments) -> Value:
    value = arguments.get(0)
    is_array = instance_test(machine, value, machine.library("Array"))
    return boolean(is_array & certain(value is not ABSENT), arguments.span)


@function("bool", "Boolean")
def _bool(machine: Machine, arguments: Arguments) -> Value:
    return boolean(truth(arguments.get(0)), arguments.span)
