"""Builds a request body in wire spelling from a client's options, keeping the places where they were written."""

from msgspec.structs import replace

from compactlint.base.source import Span
from compactlint.interp.guards import ALWAYS
from compactlint.interp.mappings import merge, put, stored
from compactlint.interp.operations import present
from compactlint.interp.values import (
    ABSENT,
    Entry,
    Item,
    Items,
    Known,
    Record,
    Text,
    Unknown,
    Value,
    choose,
    containers,
    listing,
    options,
    record,
)


def part(source: Value, *keys: str) -> Value:
    """What a value holds under a path of keys."""
    for key in keys:
        source = choose(
            (guard, stored(option, key) if isinstance(option, Record | Unknown) else ABSENT)
            for guard, option in options(source)
        )
    return source


def has_any(source: Value, *keys: str) -> bool:
    """Whether a mapping holds, or may hold, one of these keys."""
    return any(part(source, key) is not ABSENT for key in keys)


def combined(span: Span | None, *sources: Value) -> Record:
    """The entries of several mappings, later ones replacing earlier ones."""
    made = Record(span)
    for source in sources:
        merge(made, source)
    return made


def carry(body: Record, source: Value, **keys: str) -> None:
    """Copy entries into a body, each named as `wire_key="the client's key"`."""
    for wire_key, key in keys.items():
        value = part(source, key)
        written = [held.entries[key] for held in containers(source) if key in held.entries]
        entry = replace(written[-1], value=value) if written else Entry(value)
        if when := present(value):
            put(body, wire_key, entry, when)


def assign(body: Record, **values: Value) -> None:
    """Set entries of a body. One that is replaced keeps its place in the source."""
    for key, value in values.items():
        body.entries[key] = replace(body.entries.get(key, Entry(value)), value=value)


def open_ended(body: Record) -> Record:
    """A mapping whose other keys are unknown."""
    body.rest.append((ALWAYS, Unknown(None)))
    return body


def allow_for_thinking(body: Record, settings: Value, *switches: str) -> None:
    """Frameworks have switches of their own, such as an effort, that turn thinking on in a way that we cannot tell."""
    if "thinking" not in body.entries and has_any(settings, *switches):
        assign(body, thinking=Unknown(None))


def list_of(items: list[Item]) -> Items:
    made = Items(None)
    made.items = items
    return made


def single_turn() -> Items:
    return listing(None, record(None, role=Known("user")))


def as_messages(prompt: Value) -> Value:
    """The conversation that a prompt stands for: a string is one turn of the user's."""
    return single_turn() if isinstance(prompt, Known | Text) else prompt


def token_trigger(threshold: Entry) -> Entry:
    """The `trigger` that a framework makes of a bare number of tokens."""
    trigger = record(None, type=Known("input_tokens"))
    trigger.entries["value"] = threshold
    return replace(threshold, value=trigger)


def payload(value: Value) -> Value:
    """What was serialised to make a body."""
    return choose(
        (guard, option.payload if type(option) is Unknown and option.payload is not None else option)
        for guard, option in options(value)
    )
