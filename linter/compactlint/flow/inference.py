"""Infers a loss when the history comes from code that we cannot see, from what is handed to such code."""

import re

from compactlint.analysis.marks import Kind
from compactlint.analysis.trace import Action, Event
from compactlint.analysis.values import (
    Unknown,
    Value,
    containers,
    listing,
    reachable,
    strings_in,
)
from compactlint.api.handling import Loss, LossKind
from compactlint.flow.blocks import is_turn, keeps
from compactlint.flow.culprits import describe
from compactlint.flow.history import CONTENT_KINDS, History, is_store
from compactlint.flow.neighbours import Neighbours
from compactlint.syntax.source import Span

_ASSISTANT = re.compile(r"^assistant$|'assistant'")


def infer_loss(history: History, neighbours: Neighbours, *, is_kept_for_now: bool) -> Loss | None:
    exchange = history.exchange
    stores = [event for event in history.events(Action.ESCAPE) if is_store(event)]
    stores += [event for event in history.events(Action.WRITE, Action.ADD) if _outlives(history, event.subject)]
    if any(keeps(exchange, event.value) for event in stores):
        return None
    for event in _lossy(history, stores):
        loss = describe(history, event.value, event, is_traced=False)
        if loss.kind is not LossKind.TEXT or _names_assistant(event.value):
            return loss
    if is_kept_for_now:
        return None
    results = list(history.events(Action.RETURN))
    leaving = [*stores, *history.events(Action.ESCAPE), *results]
    if not any(exchange.marks_on(event.value, Kind.SUMMARY) for event in leaving):
        return _dead_end(history, neighbours, _lossy(history, leaving), results)
    return _translation(history, neighbours, results)


def _lossy(history: History, events: list[Event]) -> list[Event]:
    exchange = history.exchange
    carrying = [event for event in events if exchange.marks_on(event.value, *CONTENT_KINDS)]
    return [event for event in carrying if not keeps(exchange, event.value)]


def _dead_end(history: History, neighbours: Neighbours, lossy: list[Event], results: list[Event]) -> Loss | None:
    """The block goes nowhere, so no history can hold it. That is a loss if anything here makes assistant turns."""
    for event in lossy:
        if event in results and (
            any(map(is_turn, reachable(event.value))) or _has_text_and_calls(history, event.value)
        ):
            return describe(history, event.value, event, is_traced=False)
    turn = lossy and (_converted_turn(history) or neighbours.unseen_turn())
    return describe(history, lossy[-1].value, lossy[-1], is_traced=False)._replace(write=turn) if turn else None


def _translation(history: History, neighbours: Neighbours, results: list[Event]) -> Loss | None:
    """A provider adapter's result has the text and the tool calls, and the block only in the raw reply beside them."""
    exchange = history.exchange
    for event in results:
        parts = [entry.value for made in containers(event.value) for entry in made.entries.values()]
        own = listing(None, *(part for part in parts if exchange.wholes.isdisjoint(containers(part))))
        # Only an application with message types of its own could not send the raw reply back.
        is_converted = len(exchange.sources) > len(exchange.whole_sources)
        if _has_text_and_calls(history, own) and (is_converted or neighbours.unseen_turn()):
            return describe(history, own, event, is_traced=False)._replace(write=None)
    return None


def _has_text_and_calls(history: History, value: Value) -> bool:
    """Tool calls are answered after the turn that made them, so whatever gathers both goes back as that turn."""
    return {mark.kind for mark in history.exchange.marks_on(value, *CONTENT_KINDS)} == {Kind.TEXT, Kind.TOOL_CALL}


def _converted_turn(history: History) -> Span | None:
    """Where the application's own messages become the assistant turns of this request."""
    for turn in history.exchange.request.body.get("messages").elements():
        role = turn.get("role")
        if turn.is_many and role.key and role.may_be_set & (role.is_unknown | role.equals("assistant")):
            return turn.literal or role.key
    return None


def _outlives(history: History, subject: Value) -> bool:
    """Whether a container was there before the call, or came from a library, and we cannot see who reads it."""
    unknown = [held for held in containers(subject) if type(held) is Unknown]
    return any(held.created < history.exchange.time or held.parent is not None for held in unknown)


def _names_assistant(value: Value) -> bool:
    return any(_ASSISTANT.search(text) for held in reachable(value) for text in strings_in(held))
