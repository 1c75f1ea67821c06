"""Reading, writing and merging the keys of mappings and objects."""

from collections.abc import Hashable

from msgspec.structs import replace

from compactlint.base import budgets
from compactlint.base.source import Span
from compactlint.interp.guards import ALWAYS, ENVIRONMENT, NEVER, Guard, any_of, assumption, fresh
from compactlint.interp.machine import Machine
from compactlint.interp.operations import derive, equal, equals_constant, is_null, present, truth
from compactlint.interp.trace import Action
from compactlint.interp.values import (
    ABSENT,
    ENVIRONMENTS,
    WIDENS_AFTER,
    Container,
    Entry,
    Item,
    Known,
    Record,
    Unknown,
    Value,
    choose,
    either,
    is_nothing,
    narrow,
    options,
    unknown_from,
)


def new_record(machine: Machine, span: Span | None, class_name: str = "") -> Record:
    made = Record(span, machine.when, class_name)
    machine.built.append(made)
    return made


def key_of(value: Value) -> Hashable:
    return value.value if type(value) is Known else value


def key_value(key: Hashable, entry: Entry) -> Value:
    if isinstance(key, Value):
        return key
    return Known(key, entry.key_span, entry.key_taints) if isinstance(key, str | int | float) else Known(None)


def stored(container: Container, key: Hashable, span: Span | None = None) -> Value:
    """What a container holds under a key."""
    if entry := container.entries.get(key):
        return entry.value
    if type(container) is Unknown:
        child = container.child(f".{key}", span, key) if isinstance(key, str) else container.child("[]", span)
        if isinstance(key, Value):
            child.taints |= key.taints
        if container.name in ENVIRONMENTS:
            child.facts.missing = assumption(ENVIRONMENT)
            child.facts.truth = ~child.facts.missing
        container.entries[key] = Entry(child)
        return child
    value = ABSENT
    for guard, rest in container.rest if isinstance(container, Record) else ():
        value = either(guard, stored(rest, key, span), value)
    if computed := [other for other in container.entries if isinstance(other, Value)]:
        wanted = key_value(key, Entry(ABSENT))
        for other in computed:
            # A loop may have stored one unknown under several keys, and it stands for another value under each.
            held = choose(
                (
                    guard,
                    derive(key, one.span, one)
                    if type(one) is Unknown and one.origin.parent and not (one.is_changed or one.origin.arguments)
                    else one,
                )
                for guard, one in options(container.entries[other].value)
            )
            value = either(equal(other, wanted), held, value)
    return value


def read(machine: Machine, container: Container, key: Hashable, span: Span | None) -> Value:
    if isinstance(container, Record) and key not in container.entries:
        if isinstance(key, Value):
            return _look_up(machine, container, key, span)
        if container.is_watched and span:
            machine.log(Action.MISS, container, container, span, str(key))
    value = narrow(stored(container, key, span), machine.when)
    return read_at(value, span) if value.taints and span and type(container) is not Unknown else value


def read_at(value: Value, span: Span) -> Value:
    """Some taints remember where their value is first read, since that is where a finding points."""
    if type(value) is not Unknown or value.is_changed:
        return value
    if not any(taint.span is None and taint.kind.remembers_read for taint in value.taints):
        return value
    truth(value)  # so that the test is about the original, whichever alias is asked first
    copy = value.alias(span, frozenset(replace(taint, span=taint.span or span) for taint in value.taints))
    copy.entries = {key: entry for key, entry in value.entries.items() if type(entry.value) is not Unknown}
    return copy


def _look_up(machine: Machine, table: Record, key: Value, span: Span | None) -> Value:
    """Index a table with an unknown key: any of its values, or ordinarily not a missing one."""
    if not table.entries:
        # An empty table is filled at run time, by code that has run before.
        table.entries[key] = Entry(derive("[]", span, key, table))
        return table.entries[key].value
    if len(table.entries) > budgets.ALTERNATIVES:
        return derive("[]", span, key)
    hits, found = [], NEVER
    for known_key, entry in table.entries.items():
        guard = equal(key, key_value(known_key, entry))
        guard &= ~found if isinstance(known_key, Value) else ALWAYS  # constants exclude each other by themselves
        hits.append((guard, entry.value))
        found |= guard
    if table.rest:
        return choose([*hits, (~found, stored(table.rest[0][1], key, span))])
    if machine.observer.expects_hit(*(value for _, value in hits)):
        machine.when &= found | ~assumption()
    return choose([*hits, (~found, ABSENT)])


def has_key(container: Container, key: Value) -> Guard:
    if type(container) is Unknown:
        return ~is_null(stored(container, key_of(key)))
    entries = container.entries
    if type(key) is Known and (entry := entries.get(key.value)) and entry.is_certain:
        return ALWAYS
    listed = any_of(equal(key, key_value(name, entry)) & present(entry.value) for name, entry in entries.items())
    if isinstance(container, Record):
        listed |= any_of(guard & has_key(rest, key) for guard, rest in container.rest)
    return listed


def put(container: Container, key: Hashable, entry: Entry, guard: Guard) -> None:
    if guard is not ALWAYS:
        if is_nothing(entry.value) and key in container.entries:  # a removal is not where the key is set
            entry = replace(container.entries[key], value=entry.value)
        entry = replace(entry, value=either(guard, entry.value, stored(container, key)), is_certain=False)
    container.entries[key] = entry


def write(machine: Machine, container: Container, key: Hashable, entry: Entry, span: Span) -> None:
    name = key if isinstance(key, str) else ""
    if old := container.entries.get(key):
        machine.log(Action.REPLACE, old.value, entry.value, span, name)
    machine.log(Action.WRITE, container, entry.value, span, name)
    put(container, key, entry, machine.when.given(container.born))
    note_change(machine, container)


def note_change(machine: Machine, container: Container) -> None:
    if type(container) is Unknown and not container.is_changed:
        machine.built.append(container)
        for link in container.ancestry():
            link.is_changed = True


def merge(target: Container, source: Value, when: Guard = ALWAYS) -> None:
    """Spread one value's entries over a container's."""
    for guard, option in options(source, when):
        if not isinstance(option, Record | Unknown):
            continue
        target.sources.append((option, True))
        unresolved = [(ALWAYS, option)] if isinstance(option, Unknown) else option.rest
        for rest_guard, rest in _widened(unresolved):
            add_rest(target, rest, guard & rest_guard)
        if isinstance(option, Record) or option.is_changed:
            for key, entry in list(option.entries.items()):
                if holds := guard if entry.is_certain else guard & present(entry.value):
                    put(target, key, replace(entry, value=narrow(entry.value, holds)), holds)


def _widened(spreads: list[tuple[Guard, Unknown]]) -> list[tuple[Guard, Unknown]]:
    """Many unresolved spreads say no more than one, and `a = {...a}` on each of many paths would double them."""
    if len(spreads) <= WIDENS_AFTER:
        return spreads
    return [(any_of(guard for guard, _ in spreads), unknown_from(spreads[0][1].span, *(rest for _, rest in spreads)))]


def add_rest(target: Container, rest: Unknown, guard: Guard) -> None:
    """Let an unresolved mapping supply any key, and override those that are there."""
    if not isinstance(target, Record) or any(rest is other and guard is when for when, other in target.rest):
        return
    for key, entry in target.entries.items():
        override = stored(rest, key)
        overrides = guard & ~assumption() if entry.value is not ABSENT else guard
        value = either(overrides | guard & ~present(entry.value), override, entry.value)
        target.entries[key] = replace(entry, value=value)
    earlier = any_of(when for when, other in target.rest if other is rest)
    target.rest = [*(one for one in target.rest if one[1] is not rest), (earlier | guard, rest)]


def havoc(container: Container, key: Hashable, other: Unknown) -> None:
    """Allow for external code having replaced an entry."""
    if entry := container.entries.get(key):
        container.entries[key] = replace(entry, value=either(fresh(), entry.value, other))


def index_fields(named_tuple: Record) -> None:
    """Let a named tuple's fields be read by position too."""
    named_tuple.items = [Item(ALWAYS, entry.value) for entry in named_tuple.entries.values()]


def copy_record(machine: Machine, source: Value, span: Span | None) -> Record:
    copy = new_record(machine, span)
    merge(copy, source)
    return copy


def type_is(value: Unknown, name: str) -> Guard:
    """An unknown has one basic type, such as `string`, which several tests can ask about."""
    return equals_constant(derive("typeof", None, value), name)
