"""Reading, growing, slicing and walking lists."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from compactlint.base import budgets
from compactlint.base.source import Span
from compactlint.interp.guards import ALWAYS, NEVER, Guard, any_of, assumption, fresh
from compactlint.interp.machine import Machine
from compactlint.interp.mappings import has_key, key_value, note_change, read_at
from compactlint.interp.operations import (
    LENGTH,
    compute,
    derive,
    equal,
    equals_constant,
    occupied,
    present,
    truth,
)
from compactlint.interp.streams import pieces_of_stream
from compactlint.interp.taints import DEFERRED, UNDECODED
from compactlint.interp.trace import Action
from compactlint.interp.values import (
    ABSENT,
    Container,
    Item,
    Items,
    Known,
    Option,
    Record,
    Text,
    Unknown,
    Value,
    choose,
    containers,
    either,
    is_nothing,
    narrow,
    now,
    options,
    unknown_from,
)

FIRST = "<first>"  # the key of what replaces a list's first element for code that takes it by position


def new_items(machine: Machine, span: Span | None, made_from: Value = ABSENT, *, whole: bool = False) -> Items:
    made = Items(span, machine.when)
    made.sources = [(source, whole) for source in containers(made_from)]
    machine.built.append(made)
    return made


def elements(value: Value, when: Guard = ALWAYS) -> list[Item]:
    """What walking a value gives, each with the condition under which it is there, so far as `when` allows it."""
    return [
        replace(item, guard=both)
        for guard, option in options(value)
        for item in _elements(option)
        if (both := guard & item.guard).overlaps(when)
    ]


def _elements(value: Value) -> list[Item]:
    if type(value) is Items or (isinstance(value, Record) and value.items):
        return value.items
    if isinstance(value, Record):
        keys = [Item(present(entry.value), key_value(key, entry)) for key, entry in value.entries.items()]
        return keys + [
            replace(item, guard=item.guard & guard) for guard, rest in value.rest for item in _elements(rest)
        ]
    if is_nothing(value):
        return []
    if pieces := pieces_of_stream(value):
        return pieces
    unknown = value if type(value) is Unknown else unknown_from(value.span, value)
    if (facts := unknown.facts).element is None:
        facts.element = Item(assumption(), unknown.child("[]", unknown.span, "[]"), is_many=True)
    return [facts.element, *unknown.items]


def walk(machine: Machine, value: Value, span: Span) -> Iterator[Item]:
    """The elements for a loop to run on. While one stands for many, what the loop adds stands for many too."""
    found = elements(machine.iterable(value, span), machine.when)
    machine.walked.update(containers(value))
    if len(found) > budgets.ALTERNATIVES:
        found = [Item(assumption(), unknown_from(span, *(item.value for item in found)), is_many=True)]
    before = machine.looping_since
    for item in found:
        if item.is_many:
            machine.looping_since = now()
        element = narrow(item.value, machine.when & item.guard)
        yield replace(item, value=read_at(element, span))
        machine.looping_since = before


def visit(machine: Machine, value: Value, span: Span, action: Callable[[Value], object]) -> None:
    for item in walk(machine, value, span):
        with machine.only(item.guard):
            if machine.when:
                action(item.value)


def add(machine: Machine, target: Container, item: Item, span: Span, at: int | None = None) -> None:
    """Add an element under the present condition, at the end unless a place is given."""
    guard = (machine.when & item.guard).given(target.born)
    if not guard:
        return
    is_many = item.is_many or target.created < machine.looping_since
    if len(target.items) >= budgets.ELEMENTS:
        target.items[-1] = Item(assumption(), Unknown(span, target.items[-1].value.taints | item.value.taints), True)
        return
    target.items.insert(len(target.items) if at is None else at, replace(item, guard=guard, is_many=is_many))
    note_change(machine, target)
    if type(item.value) is not Known:
        with machine.only(item.guard):
            machine.log(Action.ADD, target, item.value, span)


def extend(machine: Machine, target: Container, source: Value, span: Span) -> None:
    source = machine.iterable(source, span)
    target.sources += [(container, True) for container in containers(source) if container is not target]
    for item in elements(source, machine.when):
        add(machine, target, replace(item, value=read_at(item.value, span), position=None), span)


def repeat_growth(machine: Machine, old: Value, new: Value) -> Value:
    """In a loop of unknown length, `a = [*a, b]` adds `b` any number of times."""
    if type(new) is Items and machine.looping_since >= 0:
        grown = [held for held in containers(old) if (held, True) in new.sources]
        earlier = {id(item.value) for held in grown for item in held.items}
        kept = sum(len(held.items) for held in grown)
        for place, item in enumerate(new.items) if grown else ():
            if place >= min(kept, len(new.items) - 1) or id(item.value) not in earlier:
                new.items[place] = replace(item, is_many=True)
    return new


def copy_items(machine: Machine, span: Span, *sources: Value) -> Items:
    made = new_items(machine, span)
    for source in sources:
        extend(machine, made, source, span)
    return made


def remove(machine: Machine, target: Container, span: Span, position: Value, goes: Callable[[Item], Guard]) -> None:
    if machine.frames[-1].is_cleaning_up:
        return
    machine.log(Action.CUT, target, position, span)
    target.entries.pop(FIRST, None)
    guard = machine.when.given(target.born)
    target.items = [replace(item, guard=kept) for item in target.items if (kept := item.guard & ~(guard & goes(item)))]


def remove_at(machine: Machine, target: Items, index: Value, span: Span, position: Value = ABSENT) -> None:
    match index.value if type(index) is Known else None:
        case 0:
            _remove_first(machine, target, span, position)
        case -1:
            target.items = target.items[::-1]
            _remove_first(machine, target, span, position)
            target.items = target.items[::-1]
        case _:
            remove(machine, target, span, position, lambda _: fresh())


def _remove_first(machine: Machine, target: Items, span: Span, position: Value) -> None:
    """An element goes when none of those before it is there."""
    earlier = NEVER

    def is_first(item: Item) -> Guard:
        nonlocal earlier
        goes = ~earlier & (fresh() if item.is_many else ALWAYS)
        earlier |= item.guard
        return goes

    remove(machine, target, span, position, is_first)


def is_exact(items: list[Item]) -> bool:
    return all(item.guard is ALWAYS and not item.is_many for item in items)


def elements_given(value: Container, when: Guard) -> list[Item]:
    """The elements, with those that are sure to be there under a condition made unconditional."""
    return [replace(item, guard=ALWAYS) if when.implies(item.guard) else item for item in elements(value, when)]


def length(machine: Machine, value: Value, span: Span) -> Value:
    if type(value) is Items and is_exact(items := elements_given(value, machine.when)):
        return Known(len(items), span)
    if type(value) is Known:
        return compute(len, span, value)
    count = Unknown(span, frozenset(taint for taint in value.taints if taint.kind is DEFERRED), LENGTH)
    if type(value) is Unknown and not value.is_changed:
        count = value.facts.derived.setdefault(LENGTH, count)
    count.facts.truth = occupied(value) if isinstance(value, Items | Record) else truth(value)
    return count


def item_at(machine: Machine, target: Container, index: Value, span: Span) -> Value:
    items = elements(target, machine.when)
    position = index.value if type(index) is Known and isinstance(index.value, int) else None
    if position is not None:
        if placed := [item for item in items if item.position == position]:
            return placed[-1].value
        if position == 0 and items and FIRST in target.entries:
            items[0] = replace(items[0], value=target.entries[FIRST].value)
        wanted = position if position >= 0 else ~position
        if found := _nth(items if position >= 0 else items[::-1], wanted, span):
            return narrow(choose([*found, (~any_of(guard for guard, _ in found), ABSENT)]), machine.when)
    # Any element may be meant, and the same one whenever this index is used again.
    if len(items) > budgets.ALTERNATIVES:
        return unknown_from(span, target)
    selector = derive("[]", span, index)
    picks = [(equals_constant(selector, number + 1) & item.guard, item.value) for number, item in enumerate(items)]
    return choose([*picks, (~any_of(guard for guard, _ in picks), Unknown(span))])


def _nth(items: list[Item], wanted: int, span: Span) -> list[Option]:
    if wanted >= len(items) and not any(item.is_many for item in items):
        return []
    found: list[Option] = []
    before = [ALWAYS] + [NEVER] * min(wanted, len(items))  # when exactly so many elements precede this one
    for item in items:
        if wanted < len(before):
            is_unordered = item.is_many and type(item.value) is not Unknown and len(items) > 1
            value = either(assumption(), item.value, Unknown(span)) if is_unordered else item.value
            found.append((before[wanted] & item.guard, value))
        if item.is_many:
            found.append((any_of(before[:wanted]) & item.guard, unknown_from(span, item.value)))
        shifted = [NEVER, *before] if not item.is_many else [NEVER] * len(before)
        before = [here & ~item.guard | shifted[count] & item.guard for count, here in enumerate(before)]
    return found


def set_item(machine: Machine, target: Container, index: Value, value: Value, span: Span) -> None:
    position = index.value if type(index) is Known and isinstance(index.value, int) else None
    places = [place for place, item in enumerate(target.items) if position is not None and item.position == position]
    if not places and position is not None and -len(target.items) <= position < len(target.items):
        passed = target.items[: position + 1] if position >= 0 else target.items[position:]
        if all(machine.when.implies(item.guard) and item.position is None for item in passed):
            places = [position]
        elif not any(item.is_many or item.position is not None for item in target.items):
            guard = machine.when.given(target.born)
            target.items = [replace(one, value=either(guard & fresh(), value, one.value)) for one in target.items]
            return
    if places:
        old = target.items[places[-1]]
        guard = machine.when.given(target.born)
        changed = replace(old, guard=old.guard | guard, value=either(guard, value, old.value))
        target.items[places[-1]] = changed
        machine.log(Action.ADD, target, value, span)
    else:
        add(machine, target, Item(ALWAYS, value, position is None, position=position), span)


def slice_of(machine: Machine, value: Value, lower: Value, upper: Value, span: Span) -> Value:
    bounds = [Known(None) if is_nothing(bound) else bound for bound in (lower, upper)]
    if type(value) is Known:
        return compute(lambda text, start, stop: text[start:stop], span, value, *bounds, name="slice")
    if type(value) is Text or value.has_taint(UNDECODED):
        return unknown_from(span, value)
    if not isinstance(value, Items | Unknown):
        return Unknown(span)
    start, stop = (bound.value if type(bound) is Known else "?" for bound in bounds)
    is_opaque = type(value) is Unknown and not value.is_changed
    if start in (None, 0) and stop is None:
        return copy_unknown(value, span) if is_opaque else copy_items(machine, span, value)
    machine.log(Action.CUT, value, lower, span, "slice")
    if is_opaque:
        return derive("slice", span, value, *bounds)
    made = new_items(machine, span, value)
    items = elements_given(value, machine.when)
    if isinstance(start, int | None) and isinstance(stop, int | None) and is_exact(items):
        made.items = items[start:stop]
    elif isinstance(start, int | None) and isinstance(stop, int | None) and _can_be_counted(items):
        made.items = _sliced(items, slice(start, stop))
    else:
        made.items = [replace(item, guard=item.guard & assumption()) for item in items]
    return made


def _can_be_counted(items: list[Item]) -> bool:
    """Whether the order is known, and few enough elements are in doubt to try each list that there may be."""
    is_ordered = not any(item.is_many or item.position is not None for item in items)
    return is_ordered and 2 ** sum(item.guard is not ALWAYS for item in items) <= budgets.ALTERNATIVES


def _sliced(items: list[Item], part: slice) -> list[Item]:
    lists: list[tuple[Guard, list[int]]] = [(ALWAYS, [])]
    for index, item in enumerate(items):
        cases: list[tuple[Guard, list[int]]] = [(item.guard, [index]), (~item.guard, [])]
        lists = [(both, held + more) for when, held in lists for guard, more in cases if (both := when & guard)]
    guards = (any_of(when for when, held in lists if index in held[part]) for index in range(len(items)))
    return [replace(item, guard=guard) for item, guard in zip(items, guards, strict=True) if guard]


def copy_unknown(value: Container, span: Span) -> Unknown:
    copy = Unknown(span, value.taints)
    copy.sources = [(value, True)]
    return copy


def contains(collection: Value, member: Value) -> Guard:
    return any_of(guard & _contains(option, member) for guard, option in options(collection))


def _contains(collection: Value, member: Value) -> Guard:
    if isinstance(collection, Record):
        return has_key(collection, member)
    if type(collection) is Items or (type(collection) is Unknown and collection.items):
        return any_of(
            item.guard & truth(derive("in", None, item.value, member))
            if item.is_many and type(item.value) is Unknown
            else item.guard & equal(item.value, member)
            for item in elements(collection)
        )
    if type(collection) is Unknown and collection.is_changed and type(member) is Known:
        return has_key(collection, member)
    return truth(compute(lambda text, part: part in text, None, collection, member, name="in"))
