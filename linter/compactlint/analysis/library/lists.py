"""Built-ins on lists, sets and generators."""

from compactlint.analysis.guards import ALWAYS, NEVER, Guard, any_of, fresh
from compactlint.analysis.library.registry import Splat, function, is_python, method, only
from compactlint.analysis.machine import Machine
from compactlint.analysis.operations import POSITION, arithmetic, boolean, equal, truth
from compactlint.analysis.sequences import (
    add,
    contains,
    copy_items,
    elements,
    extend,
    is_exact,
    item_at,
    length,
    new_items,
    remove,
    settled,
    slice_of,
    visit,
    walk,
)
from compactlint.analysis.trace import Action
from compactlint.analysis.values import (
    ABSENT,
    Arguments,
    Container,
    Item,
    Items,
    Known,
    Option,
    Text,
    Unknown,
    Value,
    choose,
    either,
    is_nothing,
    listing,
    options,
    string_of,
    unknown_from,
)

_LISTS = (Items, Unknown)


def _insert(machine: Machine, target: Container, values: list[Value], arguments: Arguments, at: int | None) -> Value:
    kept = len(target.items)
    for value in values:
        if type(value) is Splat:
            extend(machine, target, value.value, arguments.span)
        else:
            add(machine, target, Item(ALWAYS, value), arguments.span)
    if at is not None:
        target.items = [*target.items[:kept][:at], *target.items[kept:], *target.items[:kept][at:]]
        machine.log(Action.PREPEND, target, listing(None, *values), arguments.span)
    return Known(None)


@method(_LISTS, "append", "push")
@method((Items,), "add")
def _append(machine: Machine, target: Container, arguments: Arguments) -> Value | None:
    if is_python(arguments) and len(arguments.positional) != 1:
        return None
    return _insert(machine, target, arguments.positional, arguments, None)


@method(_LISTS, "unshift", "appendleft")
def _prepend(machine: Machine, target: Container, arguments: Arguments) -> Value:
    return _insert(machine, target, arguments.positional, arguments, 0)


@method(_LISTS, "insert")
def _insert_at(machine: Machine, target: Container, arguments: Arguments) -> Value | None:
    place = arguments.get(0)
    if len(arguments.positional) != 2 or not is_python(arguments):
        return None
    if type(place) is Known and isinstance(place.value, int):
        return _insert(machine, target, [arguments.get(1)], arguments, place.value)
    return _shuffle(machine, target, arguments) and _insert(machine, target, [arguments.get(1)], arguments, None)


@method(_LISTS, "extend")
@method((Items,), "update")
def _extend(machine: Machine, target: Container, arguments: Arguments) -> Value:
    extend(machine, target, arguments.get(0), arguments.span)
    return Known(None)


@method(_LISTS, "clear")
def _clear(machine: Machine, target: Container, arguments: Arguments) -> Value:
    remove(machine, target, arguments.span, Known(0), lambda _: ALWAYS)
    return Known(None)


@method((Items,), "remove", "discard", "delete")
def _remove(machine: Machine, target: Items, arguments: Arguments) -> Value:
    remove(machine, target, arguments.span, ABSENT, lambda item: equal(item.value, arguments.get(0)))
    return Known(None)


@method((Items,), "pop", "shift", "popleft")
def _pop(machine: Machine, target: Items, arguments: Arguments) -> Value:
    from_end = arguments.span.text.rstrip(")").endswith("pop(")
    place = arguments.get(0) if arguments.positional else Known(-1 if from_end else 0)
    taken = item_at(machine, target, place, arguments.span)
    if type(place) is not Known or place.value not in (0, -1):
        remove(machine, target, arguments.span, ABSENT, lambda _: fresh())
        return taken
    is_last = place.value == -1
    passed = NEVER

    def is_at_end(item: Item) -> Guard:
        nonlocal passed
        goes, passed = ~passed & (fresh() if item.is_many else ALWAYS), passed | item.guard
        return goes

    target.items = target.items[::-1] if is_last else target.items
    remove(machine, target, arguments.span, ABSENT, is_at_end)
    target.items = target.items[::-1] if is_last else target.items
    return taken


@method(_LISTS, "splice")
def _splice(machine: Machine, target: Container, arguments: Arguments) -> Value:
    start, count = arguments.get(0), arguments.get(1)
    at = start.value if type(start) is Known and isinstance(start.value, int) else None
    if not (type(count) is Known and count.value == 0):
        takes_all = at == 0 and (count is ABSENT or ".length" in arguments.span.text.split(",")[1])
        remove(machine, target, arguments.span, count if at == 0 else start, lambda _: ALWAYS if takes_all else fresh())
    _insert(machine, target, arguments.positional[2:], arguments, at)
    return unknown_from(arguments.span, target)


@method((Items,), "sort")
def _shuffle(machine: Machine, target: Container, arguments: Arguments) -> Value:
    """Once the order is unknown, each element may be anywhere."""
    target.items = [item._replace(is_many=True) for item in target.items]
    return target


@method((Items,), "reverse")
def _reverse(machine: Machine, target: Items, arguments: Arguments) -> Value:
    if not target.born.implies(machine.when):
        return _shuffle(machine, target, arguments)
    target.items.reverse()
    return target


@function("list", "tuple", "set", "frozenset", "Set", "iter", "collections.deque", "Promise.all")
def _copy(machine: Machine, arguments: Arguments) -> Value:
    source = arguments.get(0)
    if type(source) is Unknown and not source.is_changed and not source.marks:
        return slice_of(machine, source, ABSENT, ABSENT, arguments.span)
    return copy_items(machine, arguments.span, source)


@function("Array.from")
def _array_from(machine: Machine, arguments: Arguments) -> Value:
    if len(arguments.positional) < 2:
        return _copy(machine, arguments)
    return _map(machine, arguments.get(0), only(arguments.span, arguments.get(1)))


@function("asyncio.gather")
def _gather(machine: Machine, arguments: Arguments) -> Value | None:
    return None if arguments.is_open else listing(arguments.span, *arguments.positional)


@function("sorted")
def _sorted(machine: Machine, arguments: Arguments) -> Value:
    return _shuffle(machine, copy_items(machine, arguments.span, arguments.get(0)), arguments)


@function("reversed")
def _reversed(machine: Machine, arguments: Arguments) -> Value:
    return _reverse(machine, copy_items(machine, arguments.span, arguments.get(0)), arguments)


@method((Items,), "toReversed", "toSorted", "copy", "values", "concat")
@method((Unknown,), "concat")
def _concat(machine: Machine, source: Container, arguments: Arguments) -> Value:
    made = copy_items(machine, arguments.span, source)
    name = arguments.span.text
    if ".toSorted(" in name or ".toReversed(" in name:
        return _shuffle(machine, made, arguments)
    return _flatten(machine, made, arguments.positional, arguments)


def _flatten(machine: Machine, into: Items, values: list[Value], arguments: Arguments) -> Items:
    for value in values:
        for guard, option in options(value.value if type(value) is Splat else value):
            with machine.only(guard):
                if isinstance(option, _LISTS):
                    extend(machine, into, option, arguments.span)
                else:
                    add(machine, into, Item(ALWAYS, option), arguments.span)
    return into


@function("enumerate")
def _enumerate(machine: Machine, arguments: Arguments) -> Value:
    source = arguments.get(0)
    made = new_items(machine, arguments.span, source)
    items = elements(source, machine.when)
    is_counted = is_exact(items) and len(arguments.values) == 2 and not arguments.keywords.entries
    for number, item in enumerate(items):
        pair = listing(arguments.span, Known(number) if is_counted else Unknown(arguments.span), item.value)
        made.items.append(item._replace(value=pair, position=None))
    return made


@method((Items,), "entries")
def _entries(machine: Machine, source: Items, arguments: Arguments) -> Value:
    return _enumerate(machine, only(arguments.span, source))


@function("len")
def _length(machine: Machine, arguments: Arguments) -> Value:
    return machine.each(arguments.get(0), lambda value: length(machine, value, arguments.span))


@method((*_LISTS, Known, Text), "slice", "substring")
def _slice(machine: Machine, source: Value, arguments: Arguments) -> Value:
    return slice_of(machine, source, arguments.get(0), arguments.get(1), arguments.span)


@method((Items,), "at")
def _at(machine: Machine, source: Items, arguments: Arguments) -> Value:
    return item_at(machine, source, arguments.get(0), arguments.span)


@method((Items, Known, Text, Unknown), "includes")
@method((Items,), "has")
def _includes(machine: Machine, source: Value, arguments: Arguments) -> Value:
    machine.log(Action.COMPARE, arguments.get(0), source, arguments.span)
    return boolean(contains(source, arguments.get(0)), arguments.span)


@method((Items,), "indexOf")
def _index_of(machine: Machine, source: Items, arguments: Arguments) -> Value:
    found = truth(_includes(machine, source, arguments))
    return either(found, _some_position(arguments), Known(-1))


def _some_position(arguments: Arguments) -> Unknown:
    return Unknown(arguments.span, name=POSITION)


def _apply(machine: Machine, callback: Value, element: Value, arguments: Arguments) -> Value:
    extras = [] if is_python(arguments) else [Unknown(arguments.span), Unknown(arguments.span)]
    return element if is_nothing(callback) else machine.apply(callback, arguments.span, element, *extras)


def _takes_callback(source: Value, arguments: Arguments) -> bool:
    """A query builder has a `filter` too, but is given no function."""
    callback = arguments.get(0)
    return type(source) is not Unknown or (callback is not ABSENT and not is_python(arguments))


@method(_LISTS, "map")
def _map(machine: Machine, source: Value, arguments: Arguments) -> Value:
    made = new_items(machine, arguments.span, source)

    def convert(element: Value) -> None:
        add(machine, made, Item(ALWAYS, _apply(machine, arguments.get(0), element, arguments)), arguments.span)

    visit(machine, source, arguments.span, convert)
    return made


@method(_LISTS, "flatMap")
def _flat_map(machine: Machine, source: Value, arguments: Arguments) -> Value:
    made = new_items(machine, arguments.span, source)

    def convert(element: Value) -> None:
        _flatten(machine, made, [_apply(machine, arguments.get(0), element, arguments)], arguments)

    visit(machine, source, arguments.span, convert)
    return made


@method((Items,), "flat")
def _flat(machine: Machine, source: Value, arguments: Arguments) -> Value:
    return _flat_map(machine, source, only(arguments.span))


@method(_LISTS, "filter")
def _filter(machine: Machine, source: Value, arguments: Arguments) -> Value | None:
    if not _takes_callback(source, arguments):
        return None
    made = new_items(machine, arguments.span, source)

    def sift(element: Value) -> None:
        passes = truth(_apply(machine, arguments.get(0), element, arguments))
        add(machine, made, Item(passes, element), arguments.span)

    visit(machine, source, arguments.span, sift)
    return made


@function("map")
def _map_function(machine: Machine, arguments: Arguments) -> Value:
    return _map(machine, arguments.get(1), only(arguments.span, arguments.get(0)))


@function("filter")
def _filter_function(machine: Machine, arguments: Arguments) -> Value | None:
    return _filter(
        machine, copy_items(machine, arguments.span, arguments.get(1)), only(arguments.span, arguments.get(0))
    )


@method(_LISTS, "forEach")
def _for_each(machine: Machine, source: Value, arguments: Arguments) -> Value:
    visit(machine, source, arguments.span, lambda element: _apply(machine, arguments.get(0), element, arguments))
    return ABSENT


def _matches(machine: Machine, source: Value, callback: Value, arguments: Arguments) -> list[Option]:
    """Each element, with the condition under which it is there and passes a test."""
    found = []
    for item in walk(machine, source, arguments.span):
        with machine.only(item.guard):
            if machine.when:
                found.append((item.guard & truth(_apply(machine, callback, item.value, arguments)), item.value))
    return found


def _first_of(matches: list[Option], otherwise: Value) -> Value:
    earlier, firsts = NEVER, []
    for guard, value in matches:
        firsts.append((guard & ~earlier, value))
        earlier |= guard
    return choose([*firsts, (~earlier, otherwise)])


@method(_LISTS, "find", "findLast")
def _find(machine: Machine, source: Value, arguments: Arguments) -> Value | None:
    if not _takes_callback(source, arguments) or string_of(arguments.get(0)) is not None:
        return None
    matches = _matches(machine, source, arguments.get(0), arguments)
    return _first_of(matches[::-1] if ".findLast(" in arguments.span.text else matches, ABSENT)


@method(_LISTS, "findIndex", "findLastIndex")
def _find_index(machine: Machine, source: Value, arguments: Arguments) -> Value:
    found = any_of(guard for guard, _ in _matches(machine, source, arguments.get(0), arguments))
    return either(found, _some_position(arguments), Known(-1))


@function("next")
def _next(machine: Machine, arguments: Arguments) -> Value:
    items = elements(arguments.get(0), machine.when)
    fallback = arguments.get(1) if len(arguments.positional) > 1 else None
    if fallback is None and items:
        machine.when &= any_of(item.guard for item in items)
    return _first_of([(item.guard, item.value) for item in items], fallback or Unknown(arguments.span))


@method(_LISTS, "some")
def _some(machine: Machine, source: Value, arguments: Arguments) -> Value:
    return boolean(any_of(guard for guard, _ in _matches(machine, source, arguments.get(0), arguments)), arguments.span)


@method(_LISTS, "every")
def _every(machine: Machine, source: Value, arguments: Arguments) -> Value:
    there = [item.guard for item in walk(machine, source, arguments.span) if item.guard & machine.when]
    passing = [guard for guard, _ in _matches(machine, source, arguments.get(0), arguments)]
    return boolean(~any_of(item & ~passes for item, passes in zip(there, passing, strict=False)), arguments.span)


@function("any")
def _any(machine: Machine, arguments: Arguments) -> Value:
    return _some(machine, arguments.get(0), only(arguments.span))


@function("all")
def _all(machine: Machine, arguments: Arguments) -> Value:
    return _every(machine, arguments.get(0), only(arguments.span))


@method(_LISTS, "reduce")
def _reduce(machine: Machine, source: Value, arguments: Arguments) -> Value:
    total = arguments.get(1) if len(arguments.positional) > 1 else Unknown(arguments.span)
    for item in walk(machine, source, arguments.span):
        with machine.only(item.guard):
            if machine.when:
                step = machine.apply(arguments.get(0), arguments.span, total, item.value, Unknown(arguments.span))
                machine.log(Action.ACCUMULATE, total, step, arguments.span)
                total = either(
                    item.guard, unknown_from(None, step) if item.is_many and type(step) is Known else step, total
                )
    return total


@function("sum")
def _sum(machine: Machine, arguments: Arguments) -> Value:
    source = arguments.get(0)
    machine.log(Action.ACCUMULATE, ABSENT, source, arguments.span)
    if type(source) is not Items or len(arguments.values) > 2 or not is_exact(items := settled(source, machine.when)):
        return unknown_from(arguments.span, *arguments.values)
    total: Value = Known(0)
    for item in items:
        total = arithmetic("+", total, item.value, arguments.span)
    return total
