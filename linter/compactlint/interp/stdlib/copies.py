"""Built-ins that copy an object, or dump it as plain data."""

from collections.abc import Hashable
from functools import partial

from msgspec.structs import replace

from compactlint.base.source import Span
from compactlint.interp.machine import Machine
from compactlint.interp.mappings import copy_record, index_fields, merge
from compactlint.interp.scopes import Instance
from compactlint.interp.sequences import copy_items, copy_unknown, elements
from compactlint.interp.stdlib.registry import LISTS, function, method
from compactlint.interp.values import (
    ABSENT,
    Arguments,
    Container,
    Items,
    Record,
    Unknown,
    Value,
    choose,
    is_nothing,
    options,
    reachable,
    strings_in,
)

DUMP_METHODS = ("model_dump", "to_dict", "dict", "to_param", "toJSON", "_asdict")
_OMITS_NONE = ("exclude_none", "exclude_unset", "exclude_defaults")
_DEPTH = 8


def deep_copy(machine: Machine, value: Value, span: Span, depth: int = _DEPTH) -> Value:
    """A copy as plain data: objects become mappings."""
    return choose((guard, _deep_copy_one(machine, option, span, depth)) for guard, option in options(value))


def _deep_copy_one(machine: Machine, value: Value, span: Span, depth: int) -> Value:
    is_untouched = type(value) is Unknown and not value.is_changed
    if not depth or not isinstance(value, Container) or is_untouched:
        return value
    machine.steps += 1 + len(value.entries) + len(value.items)
    machine.check_steps()
    copy = partial(deep_copy, machine, span=span, depth=depth - 1)
    if isinstance(value, LISTS) and (type(value) is Items or value.items):
        listed = copy_items(machine, value.span or span, value)
        listed.items = [replace(item, value=copy(item.value)) for item in listed.items]
        return listed
    mapping = copy_record(machine, value, value.span)
    for key, entry in mapping.entries.items():
        mapping.entries[key] = replace(entry, value=copy(entry.value))
    return mapping


@function("structuredClone", "dataclasses.asdict", "vars")
def _as_data(machine: Machine, arguments: Arguments) -> Value:
    return deep_copy(machine, arguments.get(0), arguments.span)


@function("copy.deepcopy")
def _deepcopy(machine: Machine, arguments: Arguments) -> Value:
    """An instance of the project's own class keeps its methods."""
    source = arguments.get(0)
    if type(source) is Instance:
        return _copy_object(machine, source, arguments.span)
    return _as_data(machine, arguments)


@function("copy.copy", "copy.replace", "dataclasses.replace", "attrs.evolve", "attr.evolve")
def _replace(machine: Machine, arguments: Arguments) -> Value:
    source = arguments.get(0)
    if type(source) is Items:
        return copy_items(machine, arguments.span, source)
    made = _copy_object(machine, source, arguments.span)
    merge(made, arguments.keywords)
    return made


@method((Record,), "_replace")
def _replace_fields(machine: Machine, source: Record, arguments: Arguments) -> Value:
    made = _copy_object(machine, source, arguments.span)
    merge(made, arguments.keywords)
    index_fields(made)
    return made


@method((Record,), "copy", "model_copy")
def _copy(machine: Machine, source: Record, arguments: Arguments) -> Value:
    made = _copy_object(machine, source, arguments.span)
    merge(made, arguments.get(None, "update"))
    return made


def _copy_object(machine: Machine, source: Value, span: Span) -> Record:
    """A shallow copy, of the same class."""
    made = copy_record(machine, source, source.span)
    if type(source) is Instance:
        instance = Instance(source.of, span, machine.when)
        instance.entries, instance.rest = made.entries, made.rest
        made = instance
    made.class_name = source.class_name if isinstance(source, Record) else ""
    return made


@method((Unknown,), "copy")
def _copy_unknown(machine: Machine, source: Unknown, arguments: Arguments) -> Value:
    made = copy_unknown(source, arguments.span)
    made.items, made.entries = list(source.items), dict(source.entries)
    made.is_changed = source.is_changed
    return made


@method((Record,), *DUMP_METHODS)
def _dump(machine: Machine, source: Record, arguments: Arguments) -> Value:
    dumped = deep_copy(machine, source, arguments.span)
    included, excluded = _names_in(arguments.get(None, "include")), _names_in(arguments.get(None, "exclude"))
    if isinstance(dumped, Record):
        wanted = (included or set(dumped.entries)) - excluded
        dumped.entries = {key: entry for key, entry in dumped.entries.items() if key in wanted}
    if any(arguments.get(None, option) is not ABSENT for option in _OMITS_NONE):
        for held in reachable(dumped):
            if isinstance(held, Record):
                _omit_none(held)
    return dumped


def _names_in(listed: Value) -> set[Hashable]:
    return {name for item in elements(listed) for name in strings_in(item.value)}


def _omit_none(mapping: Record) -> None:
    for key, entry in mapping.entries.items():
        values = [(when, ABSENT if is_nothing(value) else value) for when, value in options(entry.value)]
        mapping.entries[key] = replace(entry, value=choose(values), is_certain=False)
