"""Works out when a value still holds a reply's compaction block."""

from compactlint.flow.blocks import blocks_in, entry, is_block
from compactlint.flow.exchange import Exchange
from compactlint.interp.guards import ALWAYS, NEVER, Guard, any_of, certain
from compactlint.interp.sequences import FIRST
from compactlint.interp.taints import Kind
from compactlint.interp.values import Choice, Container, Option, Record, Unknown, Value, options
from compactlint.model.taints import Part
from compactlint.spec.turns import METADATA_KEYS

_DEPTH = 8


def keeps(exchange: Exchange, value: Value, *, is_sent: bool = False) -> Guard:
    """When a value holds the reply's compaction block, in a form that can be sent again.

    A store can decode a JSON string, but in what `is_sent` as it stands, that is only text.
    """
    return _Search(exchange, decodes=not is_sent).visit(value, _DEPTH)


class _Search:
    def __init__(self, exchange: Exchange, *, decodes: bool) -> None:
        self._exchange = exchange
        self._decodes = decodes
        self._answers: dict[Container, Guard] = {}

    def visit(self, value: Value, depth: int) -> Guard:
        if type(value) is Choice:
            return any_of(guard & self.visit(option, depth) for guard, option in value.options)
        if not isinstance(value, Container) or not depth:
            return NEVER
        if value not in self._answers:
            self._answers[value] = NEVER  # in case it holds itself
            self._answers[value] = self._inspect(value, depth - 1)
        return self._answers[value]

    def _inspect(self, held: Container, depth: int) -> Guard:
        if type(held) is Unknown:
            if held.payload is not None:
                return self.visit(held.payload, depth) if self._decodes else NEVER
            if self._is_made_from_whole_block(held):
                return ALWAYS
            if not held.is_changed:
                return NEVER
        if is_block(held):
            return self._is_intact(held)
        # The AI SDK's block is a text part that says so in its metadata.
        if self._exchange.taints_on(entry(held, "text"), Part.SUMMARY):
            return certain(any(blocks_in(entry(held, key)) for key in METADATA_KEYS))
        return any_of(guard & self.visit(part, depth) for guard, part in _parts_of(held))

    def _is_made_from_whole_block(self, result: Unknown) -> bool:
        kinds = {taint.kind for taint in result.taints if taint.subject is self._exchange}
        return {Part.SUMMARY, Part.BLOCK_TYPE} <= kinds

    def _is_intact(self, block: Container) -> Guard:
        is_signed = self._has(block, "signature", Part.SIGNATURE) if self._exchange.is_on_demand else ALWAYS
        return self._has(block, "content", Part.SUMMARY) & is_signed

    def _has(self, block: Container, key: str, kind: Kind) -> Guard:
        """When a key, or an unresolved spread that may supply it, holds a part of the reply."""
        sources = [entry(block, key), *(rest for _, rest in _spreads_in(block))]
        alternatives = [option for source in sources for option in options(source)]
        return any_of(guard for guard, value in alternatives if self._exchange.taints_on(value, kind))


def _parts_of(held: Container) -> list[Option]:
    values = [(ALWAYS, part.value) for key, part in held.entries.items() if key != FIRST]
    return [*values, *_spreads_in(held), *((item.guard, item.value) for item in held.items)]


def _spreads_in(held: Container) -> list[tuple[Guard, Unknown]]:
    return held.rest if isinstance(held, Record) else []
