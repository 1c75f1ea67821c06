"""Built-ins that change a list or a set in place."""

from msgspec.structs import replace

from compactlint.base.families import PYTHON
from compactlint.base.source import Span
from compactlint.interp.guards import ALWAYS, fresh
from compactlint.interp.machine import Machine
from compactlint.interp.operations import equal
from compactlint.interp.sequences import add, extend, item_at, remove, remove_at
from compactlint.interp.stdlib.registry import LISTS, Splat, method
from compactlint.interp.trace import Action
from compactlint.interp.values import ABSENT, Arguments, Container, Item, Items, Known, Value, listing, unknown_from
from compactlint.semantic import outline


def _add_all(machine: Machine, target: Container, values: list[Value], span: Span, at: int | None = None) -> Value:
    """Add values at the end, or at a place."""
    old_length = len(target.items)
    for value in values:
        if type(value) is Splat:
            extend(machine, target, value.value, span)
        else:
            add(machine, target, Item(ALWAYS, value), span)
    if at is not None:
        old, new = target.items[:old_length], target.items[old_length:]
        target.items = [*old[:at], *new, *old[at:]]
        machine.log(Action.PREPEND, target, listing(None, *values), span)
    return Known(None)


def _integer_of(value: Value) -> int | None:
    return value.value if type(value) is Known and isinstance(value.value, int) else None


@method(LISTS, "append", "push")
@method((Items,), "add")
def _append(machine: Machine, target: Container, arguments: Arguments) -> Value | None:
    if arguments.span.family is PYTHON and len(arguments.positional) != 1:
        return None
    return _add_all(machine, target, arguments.positional, arguments.span)


@method(LISTS, "unshift", "appendleft")
def _prepend(machine: Machine, target: Container, arguments: Arguments) -> Value:
    return _add_all(machine, target, arguments.positional, arguments.span, at=0)


@method(LISTS, "insert")
def _insert(machine: Machine, target: Container, arguments: Arguments) -> Value | None:
    if len(arguments.positional) != 2 or arguments.span.family is not PYTHON:
        return None
    place = _integer_of(arguments.get(0))
    if place is None:
        forget_order(target)
    return _add_all(machine, target, [arguments.get(1)], arguments.span, at=place)


@method(LISTS, "extend")
@method((Items,), "update")
def _extend(machine: Machine, target: Container, arguments: Arguments) -> Value | None:
    if arguments.span.family is not PYTHON:
        return None  # `got.extend(options)` and its like
    extend(machine, target, arguments.get(0), arguments.span)
    return Known(None)


@method(LISTS, "clear")
def _clear(machine: Machine, target: Container, arguments: Arguments) -> Value:
    remove(machine, target, arguments.span, Known(0), lambda _: ALWAYS)
    return Known(None)


@method((Items,), "remove", "discard", "delete")
def _remove(machine: Machine, target: Items, arguments: Arguments) -> Value:
    remove(machine, target, arguments.span, ABSENT, lambda item: equal(item.value, arguments.get(0)))
    return Known(None)


@method((Items,), "pop")
def _pop(machine: Machine, target: Items, arguments: Arguments) -> Value:
    place = arguments.get(0) if arguments.positional else Known(-1)
    return _take(machine, target, place, arguments.span)


@method((Items,), "shift", "popleft")
def _shift(machine: Machine, target: Items, arguments: Arguments) -> Value:
    return _take(machine, target, Known(0), arguments.span)


def _take(machine: Machine, target: Items, place: Value, span: Span) -> Value:
    taken = item_at(machine, target, place, span)
    remove_at(machine, target, place, span)
    return taken


@method(LISTS, "splice")
def _splice(machine: Machine, target: Container, arguments: Arguments) -> Value:
    start, count = arguments.get(0), arguments.get(1)
    place = _integer_of(start)
    if _integer_of(count) != 0:
        takes_all = place == 0 and (count is ABSENT or _counts_by_length(arguments))
        boundary = count if place == 0 else start
        remove(machine, target, arguments.span, boundary, lambda _: ALWAYS if takes_all else fresh())
    _add_all(machine, target, arguments.positional[2:], arguments.span, at=place)
    return unknown_from(arguments.span, target)


def _counts_by_length(arguments: Arguments) -> bool:
    """Whether a call reads like `splice(0, list.length)`. The length itself is seldom known."""
    written = arguments.call.arguments if arguments.call else ()
    return any(outline.last_name(count) == "length" for count in written[1:2])


@method((Items,), "sort")
def _sort(machine: Machine, target: Items, arguments: Arguments) -> Value:
    return forget_order(target)


@method((Items,), "reverse")
def reverse(machine: Machine, target: Items, arguments: Arguments) -> Value:
    if not target.born.implies(machine.when):  # it is reversed on some paths only
        return forget_order(target)
    target.items.reverse()
    return target


def forget_order(target: Container) -> Container:
    """Once the order is unknown, each element may be anywhere."""
    target.items = [replace(item, is_many=True) for item in target.items]
    return target
