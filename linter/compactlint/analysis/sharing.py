"""Allows for what other functions may have done to a global or an attribute before this run began."""

from compactlint.analysis.guards import fresh
from compactlint.analysis.machine import Machine
from compactlint.analysis.values import Item, Items, Record, Unknown, Value, containers, either, is_nothing
from compactlint.syntax.source import Span


def allow_for_changes(machine: Machine, value: Value, changes: list[tuple[Span, bool]]) -> Value:
    """The value, or whatever the changes may have made of it. Each is a place, and whether the name is rebound."""
    running = [function.span for function in machine.stack]
    elsewhere = [change for change in changes if not any(span.covers(change[0]) for span in running)]
    held = containers(value)
    for container in held:
        machine.shared.add(container)
        if elsewhere and type(container) is Items:
            container.items.insert(0, Item(fresh(), Unknown(None), is_many=True))
        elif type(container) is Record and any(not is_rebound for _, is_rebound in elsewhere):
            container.rest.append((fresh(), Unknown(None)))
    # Lazy initialisation is followed as it happens, but a counter has had earlier turns.
    relevant = elsewhere if held or is_nothing(value) else changes
    if any(is_rebound for _, is_rebound in relevant) and type(value) not in (Items, Unknown):
        return either(fresh(), value, Unknown(None))
    return value
