"""Built-ins that reach an attribute by its name."""

from functools import partial

from compactlint.base.source import Span
from compactlint.interp.attributes import attribute, store
from compactlint.interp.classes import lacks_attribute
from compactlint.interp.machine import Machine
from compactlint.interp.mappings import has_key
from compactlint.interp.operations import boolean, is_null
from compactlint.interp.scopes import Instance
from compactlint.interp.stdlib.copies import DUMP_METHODS
from compactlint.interp.stdlib.records import with_default
from compactlint.interp.stdlib.registry import function
from compactlint.interp.trace import Action
from compactlint.interp.values import (
    ABSENT,
    Arguments,
    Container,
    Known,
    Record,
    Value,
    either,
    is_nothing,
    string_of,
    unknown_from,
)

_DICT_METHODS = ("get", "items", "keys", "values")


@function("getattr")
def _getattr(machine: Machine, arguments: Arguments) -> Value:
    return machine.each(arguments.get(1), partial(_read, machine, arguments))


def _read(machine: Machine, arguments: Arguments, key: Value) -> Value:
    owner, default, span = arguments.get(0), arguments.get(2), arguments.span
    name = string_of(key)
    if name is None:
        return unknown_from(span, *arguments.values)
    has_default = len(arguments.positional) > 2
    if has_default and type(owner) is Instance and lacks_attribute(machine, owner, name, span):
        machine.log(Action.COMPARE, key, owner, span)
        return default
    if has_default and is_nothing(default):
        return machine.each(owner, lambda one: _attribute_or_none(machine, one, name, span))
    return with_default(attribute(machine, owner, name, span), default)


def _attribute_or_none(machine: Machine, owner: Value, name: str, span: Span) -> Value:
    """Asking with a default of None is a test of the attribute, and assumes nothing."""
    if type(owner) is Record and name not in owner.entries and not owner.rest:
        return Known(None)
    return with_default(attribute(machine, owner, name, span), ABSENT)


@function("setattr", "object.__setattr__")
def _setattr(machine: Machine, arguments: Arguments) -> Value:
    store(machine, arguments.get(0), arguments.get(1), arguments.get(2), arguments.span)
    return Known(None)


@function("hasattr")
def _hasattr(machine: Machine, arguments: Arguments) -> Value:
    name = string_of(arguments.get(1))
    return machine.each(arguments.get(0), lambda owner: _has(machine, owner, name, arguments.span))


def _has(machine: Machine, owner: Value, name: str | None, span: Span) -> Value:
    if name is not None and type(owner) is Record:
        return _record_has(machine, owner, name, span)
    if name is None or isinstance(owner, Container):
        return boolean(~is_null(attribute(machine, owner, name or "", span)), span)
    return Known(False)


def _record_has(machine: Machine, owner: Record, name: str, span: Span) -> Value:
    if not owner.class_name:  # a plain mapping's keys are not attributes
        return Known(name in _DICT_METHODS)
    if "type" in owner.entries:  # asking a member of a tagged union for an attribute tests its tag
        machine.log(Action.COMPARE, owner.entries["type"].value, Known(name), span)
    return either(has_key(owner, Known(name)), Known(True), Known(name in DUMP_METHODS))
