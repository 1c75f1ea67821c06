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
from compactlint.interp.values import Item, Items, Record, Value, choose, listing, options, unknown_from


class _View(Enum):
    KEYS = auto()
    VALUES = auto()
    PAIRS = auto()


def _register(view: _View, *names: str) -> None:
    method((Record,), *names)(lambda machine, source, given: _list(machine, view, source, given.span))
    function(f"Object.{names[0]}")(lambda machine, given: _list(machine, view, given.get(0), given.span))


_register(_View.KEYS, "keys")
_register(_View.VALUES, "values")
_register(_View.PAIRS, "entries", "items")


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
