"""Finds where a compaction block is lost on its way back into the history."""

import re
from collections.abc import Iterator
from itertools import islice

from compactlint.analysis.guards import Guard, any_of
from compactlint.analysis.marks import Kind, Marks
from compactlint.analysis.modules import ModuleValue
from compactlint.analysis.trace import Action, Event
from compactlint.analysis.values import (
    Container,
    Items,
    Known,
    Unknown,
    Value,
    containers,
    lineage,
    options,
    reachable,
    strings_in,
)
from compactlint.api.handling import Loss, LossKind
from compactlint.api.request import lacks
from compactlint.flow.blocks import blocks_in, content_of, entry, is_turn, keeps
from compactlint.flow.cures import cure
from compactlint.flow.history import CONTENT_KINDS, History, Write, is_store
from compactlint.flow.neighbours import Neighbours
from compactlint.flow.sieves import sieve_in
from compactlint.syntax.source import Span

_ASSISTANT = re.compile(r"^assistant$|'assistant'")


def find_losses(history: History, neighbours: Neighbours) -> list[Loss]:
    exchange = history.exchange
    if _keeps_summary_itself(history):
        return []
    losses = list(_traced(history))
    if losses or exchange.is_on_demand or exchange.request.is_runner:
        return losses
    if span := sieve_in(exchange.request.body.get("messages")):
        return [Loss(LossKind.FILTER, span, None)]
    if not history.comes_from_outside or exchange.request.handling.is_single_turn:
        return []
    is_sent = any(write.when & write.kept and history.is_sent(write.target) for write in history.writes)
    return list(islice(_inferred(history, neighbours, is_kept_for_now=keeps_block(history)), 0 if is_sent else 1))


def keeps_block(history: History) -> bool:
    return any(write.when & write.kept and _is_history(history, write) for write in history.writes)


def _is_history(history: History, write: Write) -> bool:
    return history.is_sent(write.target) or history.is_continuation(write.target)


def _traced(history: History) -> Iterator[Loss]:
    exchange, judged = history.exchange, set[Value]()
    anywhere = any_of(write.when & write.kept for write in history.writes if _is_history(history, write))
    lost: list[tuple[Marks, Guard]] = []
    for write in history.writes:
        is_swapped_in = exchange.is_on_demand and bool(blocks_in(write.turn))
        if write.turn in judged or not (_is_history(history, write) or is_swapped_in):
            continue
        beside = any_of(other.when & other.kept for other in history.writes if other.target is write.target)
        # A list that is only derived from the history may serve another purpose than the next turn.
        if not lacks(write.when, beside if history.is_sent(write.target) else anywhere | beside):
            judged.add(write.turn)
            continue
        # The application's own format may hold the summary in its own way; what it converts that to is judged.
        if exchange.marks_on(write.turn, Kind.SUMMARY) and not (
            history.is_sent_as_it_is(write.target) or is_swapped_in
        ):
            continue
        judged.add(write.turn)
        loss = _describe(history, content_of(write.turn), write.event, is_traced=not exchange.is_guessed)
        # A turn that is converted from one that has already lost the block is the same mistake.
        marks = frozenset(exchange.marks_on(write.turn, *CONTENT_KINDS))
        is_converted = any(marks <= earlier and write.when.overlaps(when) for earlier, when in lost)
        lost.append((marks, write.when))
        if loss and not is_converted and (is_swapped_in or not exchange.is_on_demand):
            yield loss._replace(cure=cure(history, write))


def _describe(history: History, content: Value, event: Event, *, is_traced: bool) -> Loss | None:
    """Point at the text that loses the block."""
    exchange = history.exchange
    for block in blocks_in(content):
        is_unsigned = bool(exchange.marks_on(entry(block, "content"), Kind.SUMMARY))
        span = _delta_test(history) if exchange.marks_on(block, Kind.BLOCK_TYPE) else None
        kind = LossKind.UNSIGNED if is_unsigned else LossKind.UNFILLED
        return Loss(kind, span or block.span or event.span, event.span, is_traced)
    lists = [held for held in reachable(content) if type(held) is Items and exchange.marks_on(held, *CONTENT_KINDS)]
    if span := _rejecting_test(history, lists):
        return Loss(LossKind.FILTER, span, event.span, is_traced)
    reads = [mark.span for mark in exchange.marks_on(content, Kind.TEXT) if mark.span]
    first = min(reads, key=lambda read: (read.source.path, read.start), default=event.span)
    return Loss(LossKind.TEXT, first, event.span, is_traced)


def _type_tests(history: History) -> list[Event]:
    tests = history.events(Action.COMPARE)
    return [test for test in tests if history.exchange.marks_on(test.subject, Kind.BLOCK_TYPE)]


def _delta_test(history: History) -> Span | None:
    return next((test.span for test in _type_tests(history) if "compaction_delta" in strings_in(test.subject)), None)


def _rejecting_test(history: History, lists: list[Items]) -> Span | None:
    """The test that the block met while the first list without it was being filled."""
    exchange, tests = history.exchange, _type_tests(history)
    chain = {held for made in lists for held in lineage(made) if type(held) is Items and held.created > exchange.time}
    for made in sorted(chain | set(lists), key=lambda held: held.created):
        filled = [event.time for event in history.events(Action.ADD) if event.subject is made]
        during = [test for test in tests if made.created < test.time < max(filled, default=0)]
        if during and not keeps(exchange, made):
            return during[0].span
    return None


def _keeps_summary_itself(history: History) -> bool:
    """Whether the application takes the summary out of the block, and stores it or sends it on."""
    exchange = history.exchange

    def is_bare_summary(value: Value) -> bool:
        is_there = exchange.marks_on(value, Kind.SUMMARY)
        return any(mark.span for mark in is_there) and not blocks_in(value) and not keeps(exchange, value)

    for other in history.later:
        body = other.request.body
        parts = [body.get("system"), *body.get("messages").elements()]
        if any(is_bare_summary(part.value) and not exchange.marks_on(part.value, Kind.TEXT) for part in parts):
            return True
    stores = [event for event in history.events(Action.ESCAPE) if is_store(event)]
    outliving = [event for event in history.events(Action.WRITE) if type(event.subject) is Unknown or not history.later]
    return any(is_bare_summary(event.value) for event in (*stores, *outliving) if not blocks_in(event.subject))


def _inferred(history: History, neighbours: Neighbours, *, is_kept_for_now: bool) -> Iterator[Loss]:
    """The history comes from code that we cannot see. Is anything whole ever handed to such code?"""
    exchange = history.exchange
    stores = [event for event in history.events(Action.ESCAPE) if is_store(event)]
    stores += [event for event in history.events(Action.WRITE, Action.ADD) if _outlives(history, event.subject)]
    leaving = [*stores, *history.events(Action.ESCAPE, Action.RETURN)]
    if any(keeps(exchange, event.value) for event in stores):
        return
    is_alive = is_kept_for_now or any(
        keeps(exchange, event.value) or exchange.marks_on(event.value, Kind.SUMMARY) for event in leaving
    )
    for event in [*stores, *history.events(Action.RETURN)]:
        if keeps(exchange, event.value) or not exchange.marks_on(event.value, *CONTENT_KINDS):
            continue
        loss = _describe(history, event.value, event, is_traced=False)
        is_stored = event in stores and (_names_assistant(event.value) or (loss and loss.kind is not LossKind.TEXT))
        if loss and (is_stored or (not is_alive and any(map(is_turn, reachable(event.value))))):
            yield loss
    carrying = [event for event in leaving if exchange.marks_on(event.value, *CONTENT_KINDS)]
    if carrying and not is_alive and (turn := neighbours.unseen_turn()):
        if loss := _describe(history, carrying[-1].value, carrying[-1], is_traced=False):
            yield loss._replace(write=turn)


def _outlives(history: History, subject: Value) -> bool:
    if type(subject) is ModuleValue:
        return False
    return any(
        (type(held) is Unknown and held.created < history.exchange.time) or _is_library(held)
        for held in containers(subject)
    )


def _is_library(value: Container) -> bool:
    return type(value) is Unknown and value.parent is not None


def _names_assistant(value: Value) -> bool:
    known = [held for held in reachable(value) if type(held) is Known]
    return any(_ASSISTANT.search(text) for held in known for _, one in options(held) for text in strings_in(one))
