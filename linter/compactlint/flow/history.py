"""Which lists are the conversation's history, and which turns are written to them."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from compactlint.analysis.guards import ALWAYS, Guard
from compactlint.analysis.machine import Machine
from compactlint.analysis.marks import Kind
from compactlint.analysis.trace import Action, Event
from compactlint.analysis.values import Container, Items, Unknown, lineage, options
from compactlint.flow.blocks import is_turn, keeps
from compactlint.flow.exchange import Exchange

CONTENT_KINDS = (Kind.TEXT, Kind.TOOL_CALL, Kind.SUMMARY, Kind.BLOCK_TYPE)
_STORES = re.compile(
    r"save|insert|update|upsert|stor[ei]|persist|(?<![a-z])put|push|create|execute|query|dump|write_?(file|text)|add|append"
    r"|\.(set|run|values)\w*\W*$",
    re.IGNORECASE,
)


def is_store(event: Event) -> bool:
    """Whether unseen code, by its name, keeps what it is given."""
    ending = ".".join(event.name.split(".")[-2:])
    return _STORES.search(ending) is not None and not re.search(r"Stream|Response|std(out|err)", ending)


class Write(NamedTuple):
    """An assistant turn, made from a reply, being added to a list."""

    turn: Container
    target: Container
    when: Guard  # it happens, and the reply has a compaction block
    kept: Guard  # the turn holds that block
    event: Event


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
                if event.time > self.exchange.time and event.when.overlaps(self.exchange.compacted):
                    yield event

    @cached_property
    def writes(self) -> list[Write]:
        found = []
        for event in self.events(Action.ADD):
            for when, turn in options(event.value, event.when & self.exchange.compacted):
                is_ours = is_turn(turn) and self.exchange.marks_on(turn, *CONTENT_KINDS)
                if is_ours and isinstance(turn, Container) and isinstance(event.subject, Container):
                    found.append(Write(turn, event.subject, when & turn.born, keeps(self.exchange, turn), event))
        return [write for write in found if write.when]

    @cached_property
    def _sent(self) -> set[Container]:
        return self.sources.union(*(other.sources for other in self.later))

    @cached_property
    def _sent_whole(self) -> set[Container]:
        return set().union(*(one.whole_sources for one in (self.exchange, *self.later)))

    def is_sent(self, target: Container) -> bool:
        """Whether what is added to a list reaches a compacting request, perhaps converted."""
        return target in self._sent

    def is_sent_as_it_is(self, target: Container) -> bool:
        return target in self._sent_whole

    def is_continuation(self, target: Container) -> bool:
        """Whether a new list holds the history that was sent, and more."""
        return not self.sources.isdisjoint(lineage(target, whole=True))

    @property
    def comes_from_outside(self) -> bool:
        """Whether code that we cannot see supplies earlier turns."""
        return any(type(source) is Unknown for source in self.sources)

    @property
    def is_single_turn(self) -> bool:
        messages = self.exchange.request.body.get("messages")
        for alternative in messages.alternatives():
            turns = [turn for turn in alternative.elements() if not turn.get("role").equals("system")]
            if len(turns) != 1 or turns[0].is_many:
                return False
        lists = self.sources
        for event in self.machine.events[Action.ADD]:
            if event.subject in lists and (event.time > self.exchange.time or event.subject in self.machine.shared):
                return False
        # `history = [*history, turn]` in a loop grows it without changing any list.
        rebound = (event for event in self.machine.events[Action.REPLACE] if event.time > self.exchange.time)
        return not any(
            type(old) is Items and old in lists for event in rebound for _, old in options(event.subject, ALWAYS)
        )
