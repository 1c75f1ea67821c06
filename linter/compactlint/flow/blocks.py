"""Recognises assistant turns and compaction blocks among values."""

from compactlint.interp.values import (
    ABSENT,
    Container,
    Items,
    Record,
    Text,
    Unknown,
    Value,
    listing,
    reachable,
    strings_in,
)
from compactlint.spec.turns import ASSISTANT_ROLES, CONTENT_KEYS

BLOCK_TYPE = "compaction"


def entry(value: Value, key: str) -> Value:
    found = value.entries.get(key) if isinstance(value, Container) else None
    return found.value if found else ABSENT


def strings_within(value: Value) -> set[str]:
    """Every known string that a value is or holds."""
    return {text for held in reachable(value) for text in strings_in(held)}


def with_pieces(value: Value) -> Value:
    """A value, and the serialised data in its strings, since a line of a file may be that and a line end."""
    pieces = [piece for text in reachable(value) if type(text) is Text for _, piece in text.parts]
    data = [piece for piece in pieces if type(piece) is Unknown and piece.payload is not None]
    return listing(None, value, *data) if data else value


def is_turn(value: Value) -> bool:
    """Whether this is an assistant message, or LangChain's `("assistant", content)`."""
    if type(value) is Items:
        return len(value.items) == 2 and _is_assistant_role(value.items[0].value)
    # An application's own message type may call the role anything.
    return isinstance(value, Record) and any(_is_assistant_role(part.value) for part in value.entries.values())


def _is_assistant_role(value: Value) -> bool:
    return not ASSISTANT_ROLES.isdisjoint(strings_in(value))


def content_of(turn: Value) -> Value:
    if type(turn) is Items and is_turn(turn):
        return turn.items[1].value
    contents = (entry(turn, key) for key in CONTENT_KEYS)
    return next((content for content in contents if content is not ABSENT), turn)


def is_block(value: Value) -> bool:
    return isinstance(value, Record) and BLOCK_TYPE in strings_in(entry(value, "type"))


def blocks_in(value: Value) -> list[Value]:
    return [held for held in reachable(value) if is_block(held)]
