"""Built-ins that walk a list, mostly calling a function on each element."""

from functools import partial

from compactlint.base.families import PYTHON
from compactlint.interp.guards import ALWAYS, NEVER, Guard, any_of
from compactlint.interp.machine import Machine
from compactlint.interp.operations import boolean, truth
from compactlint.interp.sequences import add, copy_items, elements, new_items, visit, walk
from compactlint.interp.stdlib.lists import add_flattened, list_from, position_if
from compactlint.interp.stdlib.registry import LISTS, function, method
from compactlint.interp.trace import Action
from compactlint.interp.values import (
    ABSENT,
    Arguments,
    Item,
    Items,
    Known,
    Option,
    Unknown,
    Value,
    choose,
    either,
    is_nothing,
    passing,
    string_of,
    unknown_from,
)


def _call_back(machine: Machine, arguments: Arguments, element: Value) -> Value:
    """What the function in the first argument makes of an element. With no function, it is the element itself."""
    callback, span = arguments.get(0), arguments.span
    if is_nothing(callback):
        return element
    index_and_list = [] if arguments.span.family is PYTHON else [Unknown(span), Unknown(span)]
    return machine.apply(callback, span, element, *index_and_list)


def _takes_callback(source: Value, arguments: Arguments) -> bool:
    """A query builder has a `filter` too, but is given no function."""
    return type(source) is not Unknown or (arguments.get(0) is not ABSENT and arguments.span.family is not PYTHON)


@method(LISTS, "forEach")
def _for_each(machine: Machine, source: Value, arguments: Arguments) -> Value:
    visit(machine, source, arguments.span, partial(_call_back, machine, arguments))
    return ABSENT


@method(LISTS, "map")
def _map(machine: Machine, source: Value, arguments: Arguments) -> Value:
    made = new_items(machine, arguments.span, source)

    def convert(element: Value) -> None:
        add(machine, made, Item(ALWAYS, _call_back(machine, arguments, element)), arguments.span)

    visit(machine, source, arguments.span, convert)
    return made


@function("map")
def _map_function(machine: Machine, arguments: Arguments) -> Value:
    return _map(machine, arguments.get(1), passing(arguments.span, arguments.get(0)))


@function("Array.from")
def _array_from(machine: Machine, arguments: Arguments) -> Value:
    if len(arguments.positional) < 2:
        return list_from(machine, arguments)
    return _map(machine, arguments.get(0), passing(arguments.span, arguments.get(1)))


@method(LISTS, "flatMap")
def _flat_map(machine: Machine, source: Value, arguments: Arguments) -> Value:
    made = new_items(machine, arguments.span, source)

    def convert(element: Value) -> None:
        add_flattened(machine, made, _call_back(machine, arguments, element), arguments.span)

    visit(machine, source, arguments.span, convert)
    return made


@method((Items,), "flat")
def _flat(machine: Machine, source: Value, arguments: Arguments) -> Value:
    return _flat_map(machine, source, passing(arguments.span))


@method(LISTS, "filter")
def _filter(machine: Machine, source: Value, arguments: Arguments) -> Value | None:
    if not _takes_callback(source, arguments):
        return None
    made = new_items(machine, arguments.span, source)

    def keep_if(element: Value) -> None:
        passes = truth(_call_back(machine, arguments, element))
        add(machine, made, Item(passes, element), arguments.span)

    visit(machine, source, arguments.span, keep_if)
    return made


@function("filter")
def _filter_function(machine: Machine, arguments: Arguments) -> Value | None:
    source = copy_items(machine, arguments.span, arguments.get(1))
    return _filter(machine, source, passing(arguments.span, arguments.get(0)))


def _matches(machine: Machine, source: Value, arguments: Arguments) -> list[Option]:
    """Each element, with the condition under which it is there and passes the test."""
    found = []
    for item in walk(machine, source, arguments.span):
        with machine.only(item.guard):
            if machine.when:
                passes = truth(_call_back(machine, arguments, item.value))
                found.append((item.guard & passes, item.value))
    return found


def _any_matches(machine: Machine, source: Value, arguments: Arguments) -> Guard:
    return any_of(guard for guard, _ in _matches(machine, source, arguments))


def _first_of(matches: list[Option], otherwise: Value) -> Value:
    earlier, firsts = NEVER, []
    for guard, value in matches:
        firsts.append((guard & ~earlier, value))
        earlier |= guard
    return choose([*firsts, (~earlier, otherwise)])


@method(LISTS, "find")
def _find(machine: Machine, source: Value, arguments: Arguments, step: int = 1) -> Value | None:
    if not _takes_callback(source, arguments) or string_of(arguments.get(0)) is not None:  # a string's `find`
        return None
    return _first_of(_matches(machine, source, arguments)[::step], ABSENT)


method(LISTS, "findLast")(partial(_find, step=-1))


@method(LISTS, "findIndex", "findLastIndex")
def _find_index(machine: Machine, source: Value, arguments: Arguments) -> Value:
    return position_if(_any_matches(machine, source, arguments), arguments.span)


@function("next")
def _next(machine: Machine, arguments: Arguments) -> Value:
    present = [(item.guard, item.value) for item in elements(arguments.get(0), machine.when)]
    if len(arguments.positional) > 1:
        return _first_of(present, arguments.get(1))
    if present:
        machine.when &= any_of(guard for guard, _ in present)  # or else it raises
    return _first_of(present, Unknown(arguments.span))


@method(LISTS, "some")
def _some(machine: Machine, source: Value, arguments: Arguments) -> Value:
    return boolean(_any_matches(machine, source, arguments), arguments.span)


@function("any")
def _any(machine: Machine, arguments: Arguments) -> Value:
    return _some(machine, arguments.get(0), passing(arguments.span))


@method(LISTS, "every")
def _every(machine: Machine, source: Value, arguments: Arguments) -> Value:
    present = [item.guard for item in walk(machine, source, arguments.span) if item.guard & machine.when]
    matches = _matches(machine, source, arguments)
    one_fails = any_of(is_there & ~passes for is_there, (passes, _) in zip(present, matches, strict=False))
    return boolean(~one_fails, arguments.span)


@function("all")
def _all(machine: Machine, arguments: Arguments) -> Value:
    return _every(machine, arguments.get(0), passing(arguments.span))


@method(LISTS, "reduce")
def _reduce(machine: Machine, source: Value, arguments: Arguments) -> Value:
    total = arguments.get(1) if len(arguments.positional) > 1 else Unknown(arguments.span)
    for item in walk(machine, source, arguments.span):
        with machine.only(item.guard):
            if machine.when:
                total = either(item.guard, _next_total(machine, arguments, total, item), total)
    return total


def _next_total(machine: Machine, arguments: Arguments, total: Value, item: Item) -> Value:
    result = machine.apply(arguments.get(0), arguments.span, total, item.value, Unknown(arguments.span))
    machine.log(Action.ACCUMULATE, total, result, arguments.span)
    # A step that is taken any number of times leaves no known figure.
    return unknown_from(None, result) if item.is_many and type(result) is Known else result
