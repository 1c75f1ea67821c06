"""Recognises assistant turns and compaction blocks among values."""

from compactlint.analysis.guards import ALWAYS, NEVER, Guard, any_of, certain
from compactlint.analysis.marks import Kind
from compactlint.analysis.values import (
    ABSENT,
    Choice,
    Container,
    Items,
    Record,
    Unknown,
    Value,
    options,
    reachable,
    strings_in,
)
from compactlint.flow.exchange import Exchange

ASSISTANT_ROLES = frozenset({"assistant", "ai"})
BLOCK_TYPE = "compaction"
_METADATA = ("providerMetadata", "providerOptions")
_DEPTH = 8


def entry(value: Value, key: str) -> Value:
    found = value.entries.get(key) if isinstance(value, Container) else None
    return found.value if found else ABSENT


def is_turn(value: Value) -> bool:
    """Whether this is an assistant message, or LangChain's `("assistant", content)`."""
    if type(value) is Items:
        return len(value.items) == 2 and not ASSISTANT_ROLES.isdisjoint(strings_in(value.items[0].value))
    # An application's own message type may call the role anything.
    parts = value.entries.values() if isinstance(value, Record) else ()
    return any(not ASSISTANT_ROLES.isdisjoint(strings_in(part.value)) for part in parts)


def content_of(turn: Value) -> Value:
    if type(turn) is Items:
        return turn.items[1].value
    return next((content for key in ("content", "parts") if (content := entry(turn, key)) is not ABSENT), turn)


def is_block(value: Value) -> bool:
    return isinstance(value, Record) and BLOCK_TYPE in strings_in(entry(value, "type"))


def blocks_in(value: Value) -> list[Value]:
    return [held for held in reachable(value) if is_block(held)]


def keeps(exchange: Exchange, value: Value) -> Guard:
    """When a value holds the reply's compaction block, in a form that can be sent again."""
    memo: dict[Value, Guard] = {}

    def visit(held: Value, depth: int) -> Guard:
        if type(held) is Choice:
            return any_of(guard & visit(option, depth) for guard, option in held.options)
        if not isinstance(held, Container) or not depth:
            return NEVER
        if held not in memo:
            memo[held] = NEVER
            memo[held] = inspect(held, depth - 1)
        return memo[held]

    def inspect(held: Container, depth: int) -> Guard:
        if type(held) is Unknown:
            if held.payload is not None:
                return visit(held.payload, depth)
            kinds = {mark.kind for mark in held.marks if mark.subject is exchange}
            if {Kind.SUMMARY, Kind.BLOCK_TYPE} <= kinds:  # unseen code was given the whole block
                return ALWAYS
            if not held.is_changed:
                return NEVER
        if is_block(held):
            return _is_intact(exchange, held)
        # The AI SDK's block is a text part that says so in its metadata.
        if exchange.marks_on(entry(held, "text"), Kind.SUMMARY):
            return certain(any(blocks_in(entry(held, key)) for key in _METADATA))
        inside = [visit(child.value, depth) for child in held.entries.values()]
        inside += [guard & visit(rest, depth) for guard, rest in (held.rest if isinstance(held, Record) else ())]
        return any_of([*inside, *(item.guard & visit(item.value, depth) for item in held.items)])

    return visit(value, _DEPTH)


def _is_intact(exchange: Exchange, block: Container) -> Guard:
    def has(key: str, kind: Kind) -> Guard:
        sources = [entry(block, key), *(rest for _, rest in (block.rest if isinstance(block, Record) else ()))]
        return any_of(guard for source in sources for guard, one in options(source) if exchange.marks_on(one, kind))

    return has("content", Kind.SUMMARY) & (has("signature", Kind.SIGNATURE) if exchange.is_on_demand else ALWAYS)
