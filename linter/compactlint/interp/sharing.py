"""Allows for what other functions may have done to a global or an attribute before this run began."""

from compactlint.interp.guards import fresh
from compactlint.interp.machine import Machine
from compactlint.interp.mappings import stored
from compactlint.interp.scopes import Instance
from compactlint.interp.values import Entry, Item, Items, Record, Unknown, Value, containers, either, is_nothing
from compactlint.semantic.index import Change, KeyPath


def allow_for_changes(machine: Machine, value: Value, changes: list[Change]) -> Value:
    """The value, or whatever the changes may have made of it."""
    running = [function.span for function in machine.stack]
    elsewhere = [change for change in changes if not any(span.covers(change.place) for span in running)]
    held = containers(value)
    machine.shared.update(held)
    _open(value, {change.path for change in elsewhere})
    # Lazy initialisation is followed as it happens, but a counter has had earlier turns.
    relevant = elsewhere if held or is_nothing(value) else changes
    if any(change.rebinds for change in relevant) and type(value) not in (Items, Unknown):
        return either(fresh(), value, Unknown(None))
    return value


def _open(value: Value, paths: set[KeyPath]) -> None:
    """Make unknown what lies at the end of each path of keys."""
    for held in containers(value):
        if type(held) is Items:
            if inner := {path[1:] for path in paths if len(path) > 1}:
                for item in held.items:
                    _open_one_of_many(item.value, inner)
            if any(len(path) <= 1 for path in paths):
                held.items.insert(0, Item(fresh(), Unknown(None), is_many=True))
        elif isinstance(held, Record):
            _open_keys(held, paths - {()})


def _open_one_of_many(value: Value, paths: set[KeyPath]) -> None:
    """A change may be meant for another element, so a key that this one lacks is only one that it may hold."""
    keys = {key for held in containers(value) for key in held.entries}
    _open(value, {path if path[0] in keys else (None,) for path in paths})


def _open_keys(mapping: Record, paths: set[KeyPath]) -> None:
    keys = {key for key in mapping.entries if isinstance(key, str)}
    if type(mapping) is Instance:
        mapping.changed_paths |= paths
    else:
        keys |= {path[0] for path in paths if path[0] is not None}
    for key in sorted(keys):
        entry = mapping.entries.get(key) or Entry(stored(mapping, key))
        if (value := after_changes(entry.value, key, paths)) is not entry.value:
            mapping.entries[key] = Entry(value, entry.key_span, entry.value_span)
    if (None,) in paths:
        mapping.rest.append((fresh(), Unknown(None)))


def after_changes(value: Value, key: str, paths: set[KeyPath]) -> Value:
    """What a key may hold once there have been changes at some paths."""
    for start, open_below in ((key, _open), (None, _open_one_of_many)):
        if inner := {path[1:] for path in paths if path[0] == start and len(path) > 1}:
            open_below(value, inner)
    is_replaced = (key,) in paths or ((None,) in paths and type(value) is Items)
    return either(fresh(), value, Unknown(None)) if is_replaced else value
