"""Built-ins that list a mapping's keys, its values, or both."""

from collections.abc import Iterator
from enum import Enum, auto

from msgspec.structs import replace

from compactlint.base.source import Span
from compactlint.interp.guards import Guard
from compactlint.interp.machine import Machine
from compactlint.interp.mappings import key_value
from compactlint.interp.operations import present
from compactlint.interp.sequences import elements, new_items
from compactlint.interp.stdlib.registry import function, method
from compactlint.interp.values import Arguments, Item, Items, Record, Value, choose, listing, options, unknown_from


class _View(Enum):
    KEYS = auto()
    VALUES = auto()
    PAIRS = auto()


@method((Record,), "keys")
def _keys(machine: Machine, source: Value, arguments: Arguments) -> Value:
    return _list(machine, _View.KEYS, source, arguments.span)


@method((Record,), "values")
def _values(machine: Machine, source: Value, arguments: Arguments) -> Value:
    return _list(machine, _View.VALUES, source, arguments.span)


@method((Record,), "items", "entries")
def _pairs(machine: Machine, source: Value, arguments: Arguments) -> Value:
    return _list(machine, _View.PAIRS, source, arguments.span)


@function("Object.keys")
def _object_keys(machine: Machine, arguments: Arguments) -> Value:
    return _keys(machine, arguments.get(0), arguments)


@function("Object.values")
def _object_values(machine: Machine, arguments: Arguments) -> Value:
    return _values(machine, arguments.get(0), arguments)


@function("Object.entries")
def _object_entries(machine: Machine, arguments: Arguments) -> Value:
    return _pairs(machine, arguments.get(0), arguments)


def _list(machine: Machine, view: _View, source: Value, span: Span) -> Value:
    made = new_items(machine, span, source)
    for when, option in options(source):
        if isinstance(option, Record):
            made.items += _known_items(view, option, when, span)
            for guard, rest in option.rest:
                made.items += _unknown_items(view, rest, when & guard)
        else:
            made.items += _unknown_items(view, option, when)
    return made


def _known_items(view: _View, source: Record, when: Guard, span: Span) -> Iterator[Item]:
    for key, entry in source.entries.items():
        is_there = present(entry.value)
        name, value = key_value(key, entry), choose(options(entry.value, is_there))
        shown = {_View.KEYS: name, _View.VALUES: value, _View.PAIRS: listing(span, name, value)}[view]
        yield Item(when & is_there, shown, is_many=isinstance(key, Value))


def _unknown_items(view: _View, source: Value, when: Guard) -> list[Item]:
    is_own_view = type(source) is Items and view is _View.VALUES
    items = elements(source if is_own_view else unknown_from(source.span, source))
    return [replace(item, guard=item.guard & when) for item in items]
