"""Built-ins that make a list, or read one without changing it."""

from msgspec.structs import replace

from compactlint.base.source import Span
from compactlint.interp.guards import ALWAYS, Guard
from compactlint.interp.machine import Machine
from compactlint.interp.operations import POSITION, arithmetic, boolean, truth
from compactlint.interp.sequences import (
    add,
    contains,
    copy_items,
    copy_unknown,
    elements,
    elements_given,
    extend,
    is_exact,
    item_at,
    length,
    new_items,
    slice_of,
)
from compactlint.interp.stdlib.list_changes import forget_order, reverse
from compactlint.interp.stdlib.registry import LISTS, Splat, function, method
from compactlint.interp.trace import Action
from compactlint.interp.values import (
    ABSENT,
    Arguments,
    Container,
    Item,
    Items,
    Known,
    Text,
    Unknown,
    Value,
    either,
    listing,
    options,
    passing,
    unknown_from,
)


@function("list", "tuple", "set", "frozenset", "Set", "iter", "collections.deque", "Promise.all")
def list_from(machine: Machine, arguments: Arguments) -> Value:
    source = arguments.get(0)
    if type(source) is Unknown and not source.is_changed and not source.taints:
        return copy_unknown(source, arguments.span)
    return copy_items(machine, arguments.span, source)


@function("sorted")
def _sorted(machine: Machine, arguments: Arguments) -> Value:
    return _reordered(machine, arguments.get(0), arguments)


@method((Items,), "toSorted", "toReversed")
def _reordered(machine: Machine, source: Value, arguments: Arguments) -> Value:
    return forget_order(copy_items(machine, arguments.span, source))


@function("reversed")
def _reversed(machine: Machine, arguments: Arguments) -> Value:
    return reverse(machine, copy_items(machine, arguments.span, arguments.get(0)), arguments)


@method((Items,), "copy", "values")
def _copy(machine: Machine, source: Items, arguments: Arguments) -> Value:
    return copy_items(machine, arguments.span, source)


@method(LISTS, "concat")
def _concat(machine: Machine, source: Container, arguments: Arguments) -> Value:
    made = copy_items(machine, arguments.span, source)
    for value in arguments.positional:
        add_flattened(machine, made, value.value if type(value) is Splat else value, arguments.span)
    return made


def add_flattened(machine: Machine, target: Items, value: Value, span: Span) -> None:
    """Add a list's elements, or any other value as it is."""
    for guard, option in options(value):
        with machine.only(guard):
            if isinstance(option, LISTS):
                extend(machine, target, option, span)
            else:
                add(machine, target, Item(ALWAYS, option), span)


@function("enumerate")
def _enumerate(machine: Machine, arguments: Arguments) -> Value:
    source = arguments.get(0)
    made = new_items(machine, arguments.span, source)
    items = elements(source, machine.when)
    starts_at_zero = len(arguments.positional) == 1 and not arguments.keywords.entries
    is_counted = starts_at_zero and is_exact(items)
    for place, item in enumerate(items):
        number = Known(place) if is_counted else Unknown(arguments.span)
        made.items.append(replace(item, value=listing(arguments.span, number, item.value), position=None))
    return made


@function("zip")
def _zip(machine: Machine, arguments: Arguments) -> Value | None:
    columns = [elements(source, machine.when) for source in arguments.positional]
    if arguments.is_open or not all(map(is_exact, columns)):
        return None
    made = new_items(machine, arguments.span)
    for row in zip(*columns, strict=False):
        made.items.append(Item(ALWAYS, listing(arguments.span, *(item.value for item in row))))
    return made


@method((Items,), "entries")
def _entries(machine: Machine, source: Items, arguments: Arguments) -> Value:
    return _enumerate(machine, passing(arguments.span, source))


@function("len")
def _length(machine: Machine, arguments: Arguments) -> Value:
    return machine.each(arguments.get(0), lambda value: length(machine, value, arguments.span))


@method((*LISTS, Known, Text), "slice", "substring")
def _slice(machine: Machine, source: Value, arguments: Arguments) -> Value:
    return slice_of(machine, source, arguments.get(0), arguments.get(1), arguments.span)


@method((Items,), "at")
def _at(machine: Machine, source: Items, arguments: Arguments) -> Value:
    return item_at(machine, source, arguments.get(0), arguments.span)


@method((*LISTS, Known, Text), "includes")
@method((Items,), "has")
def _includes(machine: Machine, source: Value, arguments: Arguments) -> Value:
    machine.log(Action.COMPARE, arguments.get(0), source, arguments.span)
    return boolean(contains(source, arguments.get(0)), arguments.span)


@method((Items,), "indexOf")
def _index_of(machine: Machine, source: Items, arguments: Arguments) -> Value:
    return position_if(truth(_includes(machine, source, arguments)), arguments.span)


def position_if(found: Guard, span: Span) -> Value:
    """What a search returns: some position, or -1."""
    return either(found, Unknown(span, name=POSITION), Known(-1))


@function("sum")
def _sum(machine: Machine, arguments: Arguments) -> Value:
    source = arguments.get(0)
    machine.log(Action.ACCUMULATE, ABSENT, source, arguments.span)
    if type(source) is not Items or len(arguments.positional) > 1:
        return unknown_from(arguments.span, *arguments.values)
    items = elements_given(source, machine.when)
    if not is_exact(items):
        return unknown_from(arguments.span, *arguments.values)
    total: Value = Known(0)
    for item in items:
        total = arithmetic("+", total, item.value, arguments.span)
    return total
