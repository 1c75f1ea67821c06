"""Infers a loss when the history comes from code that we cannot see, from what is handed to such code."""

import re

from msgspec.structs import replace

from compactlint.base.source import Span
from compactlint.flow.blocks import blocks_in, is_turn, strings_within, with_pieces
from compactlint.flow.culprits import describe
from compactlint.flow.exchange import Exchange
from compactlint.flow.history import CONTENT_KINDS, History
from compactlint.flow.keeping import keeps
from compactlint.flow.neighbours import Neighbours
from compactlint.flow.stores import writes_file
from compactlint.interp.taints import DEFERRED, PARAMETER
from compactlint.interp.trace import Action, Event
from compactlint.interp.values import Unknown, Value, containers, listing, reachable
from compactlint.model.handling import Loss, LossKind
from compactlint.model.taints import Part

_ASSISTANT = re.compile(r"^assistant$|'assistant'")  # as a role, or within SQL


def infer_loss(history: History, neighbours: Neighbours) -> Loss | None:
    exchange = history.exchange
    outliving = [event for event in history.events(Action.WRITE, Action.ADD) if _outlives(history, event.subject)]
    stores = [*history.stores, *outliving]
    if keeping := [event for event in stores if keeps(exchange, event.value)]:
        return _stored_without_block(history, [event for event in stores if _stands_in_for(event, keeping)])
    if _files_block(history):
        return None
    if loss := _stored_without_block(history, stores):
        return loss
    if history.block_goes_back:
        return None
    results = list(history.events(Action.RETURN))
    leaving = [*stores, *history.events(Action.ESCAPE), *results]
    if any(exchange.taints_on(event.value, Part.SUMMARY) for event in leaving):
        return _translation(history, neighbours, results)
    return _returned_without_block(history, results) or _dead_end(history, neighbours, leaving)


def _stands_in_for(store: Event, keeping: list[Event]) -> bool:
    """Whether the code that stores the block on some paths stores something else on all the others."""
    is_same_code = any(other.span == store.span for other in keeping)
    return is_same_code and not any((other.when & store.when).can_hold() for other in keeping)


def _files_block(history: History) -> bool:
    """Whether the block is written to a file, perhaps as one piece of a line."""
    writes = filter(writes_file, history.events(Action.ESCAPE))
    return any(keeps(history.exchange, with_pieces(call.value)) for call in writes)


def _outlives(history: History, subject: Value) -> bool:
    """Whether a container was there before the call, or came from a library, and we cannot see who reads it."""
    unknown = [held for held in containers(subject) if type(held) is Unknown]
    return any(held.created < history.exchange.time or held.origin.parent is not None for held in unknown)


def _lossy(history: History, events: list[Event]) -> list[Event]:
    """The events that carry some of the reply's content, without its block."""
    exchange = history.exchange
    carrying = [event for event in events if exchange.taints_on(event.value, *CONTENT_KINDS)]
    return [event for event in carrying if not keeps(exchange, event.value) and not history.is_on_error_path(event)]


def _loss_at(history: History, event: Event) -> Loss:
    return describe(history, with_pieces(event.value), event, is_traced=False)


def _stored_without_block(history: History, stores: list[Event]) -> Loss | None:
    """Text alone may be stored for any purpose, so it counts only as the assistant's."""
    for event in _lossy(history, stores):
        loss = _loss_at(history, event)
        if loss.kind is not LossKind.TEXT or any(map(_ASSISTANT.search, strings_within(event.value))):
            return loss
    return None


def _returned_without_block(history: History, results: list[Event]) -> Loss | None:
    for event in _lossy(history, results):
        if any(map(is_turn, reachable(event.value))) or _has_text_and_calls(history, event.value):
            return _loss_at(history, event)
    return None


def _dead_end(history: History, neighbours: Neighbours, leaving: list[Event]) -> Loss | None:
    """The block goes nowhere, so no history can hold it. That is a loss if anything here makes assistant turns."""
    lossy = _lossy(history, leaving)
    if not lossy:
        return None
    turn = _converted_turn(history) or neighbours.external_turn()
    telling = next((event for event in lossy if blocks_in(with_pieces(event.value))), lossy[-1])
    return replace(_loss_at(history, telling), write=turn) if turn else None


def _translation(history: History, neighbours: Neighbours, results: list[Event]) -> Loss | None:
    """A provider adapter's result has the text and the tool calls, and the block only in the raw reply beside them."""
    exchange = history.exchange
    # Only an application with message types of its own could not send the raw reply back.
    is_converted = len(exchange.sources) > len(exchange.whole_sources) or _is_built_by_project(exchange)
    for event in results:
        translated = _without_raw_reply(exchange, event.value)
        if _has_text_and_calls(history, translated) and (is_converted or neighbours.external_turn()):
            return replace(describe(history, translated, event, is_traced=False), write=None)
    return None


def _is_built_by_project(exchange: Exchange) -> bool:
    """Whether the messages are what one of the project's functions, too large to follow, makes of an argument."""
    kinds = {taint.kind for source in exchange.sources for taint in source.taints}
    links = [link for source in exchange.sources if type(source) is Unknown for link in source.ancestry()]
    return {DEFERRED, PARAMETER} <= kinds and any(link.sources for link in links)


def _without_raw_reply(exchange: Exchange, result: Value) -> Value:
    parts = [part.value for made in containers(result) for part in made.entries.values()]
    return listing(None, *(part for part in parts if exchange.wholes.isdisjoint(containers(part))))


def _has_text_and_calls(history: History, value: Value) -> bool:
    """Tool calls are answered after the turn that made them, so whatever gathers both goes back as that turn."""
    return {taint.kind for taint in history.exchange.taints_on(value, *CONTENT_KINDS)} == {Part.TEXT, Part.TOOL_CALL}


def _converted_turn(history: History) -> Span | None:
    """Where the application's own messages become the assistant turns of this request."""
    for turn in history.exchange.request.body.get("messages").elements():
        role = turn.get("role")
        if turn.is_many and role.key and role.may_be_set & (role.is_unknown | role.equals("assistant")):
            return turn.literal or role.key
    return None
