"""Which lists are the conversation's history, and which turns are written to them."""

from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from compactlint.flow.blocks import blocks_in, is_turn
from compactlint.flow.exchange import Exchange
from compactlint.flow.keeping import keeps
from compactlint.flow.stores import is_store
from compactlint.interp.guards import Guard, any_of
from compactlint.interp.machine import Machine
from compactlint.interp.trace import Action, Event
from compactlint.interp.values import Container, Items, Unknown, Value, containers, lineage, options
from compactlint.model.fields import Field
from compactlint.model.taints import Part

CONTENT_KINDS = (Part.TEXT, Part.TOOL_CALL, Part.SUMMARY, Part.BLOCK_TYPE)


class Write(Struct, frozen=True):
    """An assistant turn, made from a reply, being added to a list."""

    turn: Container
    target: Container
    when: Guard  # it happens, and the reply has a compaction block
    kept: Guard  # the turn holds that block
    event: Event

    @property
    def adds_block(self) -> Guard:
        return self.when & self.kept


class History:
    """The history of one exchange, as the whole run leaves it."""

    def __init__(self, machine: Machine, exchange: Exchange, exchanges: list[Exchange]) -> None:
        self.machine = machine
        self.exchange = exchange
        self.later = [other for other in exchanges if other.time > exchange.time and other.compacted]
        self.sources = exchange.sources

    def events(self, *actions: Action) -> Iterator[Event]:
        """What happened after the call, on a path where it compacted."""
        for action in actions:
            for event in self.machine.events[action]:
                if self.is_after_call(event) and event.when.overlaps(self.exchange.compacted):
                    yield event

    def is_after_call(self, event: Event) -> bool:
        return event.time > self.exchange.time

    def is_on_error_path(self, event: Event) -> bool:
        """Whether something happens only when a stream, once opened, may have broken off."""
        request = self.exchange.request
        failures = self.machine.failures if self.exchange.is_streamed or self.exchange.is_by_stream_method else ()
        return any(event.when.implies(failed) and not request.when.implies(failed) for failed in failures)

    @property
    def stores(self) -> list[Event]:
        """The later calls of external code that keeps what it is given."""
        return [event for event in self.events(Action.ESCAPE) if is_store(event)]

    @cached_property
    def writes(self) -> list[Write]:
        return [write for event in self.events(Action.ADD) for write in self._writes_in(event) if write.when]

    def _writes_in(self, event: Event) -> Iterator[Write]:
        exchange, target = self.exchange, event.subject
        for when, turn in options(event.value, event.when & exchange.compacted):
            is_from_reply = is_turn(turn) and exchange.taints_on(turn, *CONTENT_KINDS)
            if is_from_reply and isinstance(turn, Container) and isinstance(target, Container):
                kept = keeps(exchange, turn, is_sent=self.is_sent_as_it_is(target))
                yield Write(turn, target, when & turn.born, kept, event)

    @cached_property
    def block_goes_back(self) -> Guard:
        """When the block is added to the history."""
        return any_of(write.adds_block for write in self.writes if self.includes(write.target))

    @cached_property
    def _sent(self) -> set[Container]:
        return self.sources.union(*(other.sources for other in self.later))

    @cached_property
    def _sent_whole(self) -> set[Container]:
        return self.exchange.whole_sources.union(*(other.whole_sources for other in self.later))

    def is_sent(self, target: Container) -> bool:
        """Whether what is added to a list reaches a compacting request, perhaps converted."""
        return target in self._sent

    def is_sent_as_it_is(self, target: Container) -> bool:
        return target in self._sent_whole

    def is_bare_summary(self, value: Value) -> bool:
        """Whether the application has taken the summary out of its block, to keep it in its own way."""
        is_read = any(taint.span for taint in self.exchange.taints_on(value, Part.SUMMARY))
        return is_read and not blocks_in(value) and not keeps(self.exchange, value)

    @cached_property
    def sends_bare_summary(self) -> bool:
        bodies = [other.request.body for other in self.later]
        parts = [part.value for body in bodies for part in (body.get("system"), *body.get("messages").elements())]
        return any(self.is_bare_summary(part) and not self.exchange.taints_on(part, Part.TEXT) for part in parts)

    def is_written_to(self, value: Value) -> bool:
        return any(write.target is value for write in self.writes)

    def is_source(self, value: Value) -> bool:
        """Whether a value may be one of the lists that the messages were made from."""
        return not self.sources.isdisjoint(containers(value))

    def is_held_by(self, value: Value) -> bool:
        """Whether a list has every element of the history that was sent, and perhaps more."""
        return not self.sources.isdisjoint(lineage(value, whole=True))

    def includes(self, target: Container) -> bool:
        """Whether a list is the history, or continues it."""
        return self.is_sent(target) or self.is_held_by(target)

    @property
    def comes_from_outside(self) -> bool:
        """Whether code that we cannot see supplies earlier turns."""
        return any(type(source) is Unknown for source in self.sources)

    @property
    def is_single_turn(self) -> bool:
        messages = self.exchange.request.body.get("messages")
        return all(map(_is_one_turn, messages.alternatives())) and not self._grows and not self._is_rebound

    @property
    def _grows(self) -> bool:
        additions = [event for event in self.machine.events[Action.ADD] if event.subject in self.sources]
        return any(self.is_after_call(event) or event.subject in self.machine.shared for event in additions)

    @property
    def _is_rebound(self) -> bool:
        """`history = [*history, turn]` in a loop grows it without changing any list."""
        replacements = filter(self.is_after_call, self.machine.events[Action.REPLACE])
        replaced = (old for event in replacements for old in containers(event.subject))
        return any(type(old) is Items and old in self.sources for old in replaced)


def _is_one_turn(messages: Field) -> bool:
    turns = [turn for turn in messages.elements() if not turn.get("role").equals("system")]
    return len(turns) == 1 and not turns[0].is_many
