"""Finds where a compaction block is lost on its way back into the history."""

from collections.abc import Iterator

from compactlint.analysis.guards import Guard, any_of
from compactlint.analysis.marks import Kind, Marks
from compactlint.analysis.trace import Action
from compactlint.analysis.values import (
    Unknown,
    Value,
)
from compactlint.api.handling import Loss, LossKind
from compactlint.api.request import lacks
from compactlint.flow.blocks import blocks_in, content_of, keeps
from compactlint.flow.culprits import describe
from compactlint.flow.cures import cure
from compactlint.flow.history import CONTENT_KINDS, History, Write, is_store
from compactlint.flow.inference import infer_loss
from compactlint.flow.neighbours import Neighbours
from compactlint.flow.sieves import sieve_in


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
    if any(write.when & write.kept and history.is_sent(write.target) for write in history.writes):
        return []
    loss = infer_loss(history, neighbours, is_kept_for_now=keeps_block(history))
    return [loss] if loss else []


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
        loss = describe(history, content_of(write.turn), write.event, is_traced=not exchange.is_guessed)
        # A turn that is converted from one that has already lost the block is the same mistake.
        marks = frozenset(exchange.marks_on(write.turn, *CONTENT_KINDS))
        is_converted = any(marks <= earlier and write.when.overlaps(when) for earlier, when in lost)
        lost.append((marks, write.when))
        if not is_converted and (is_swapped_in or not exchange.is_on_demand):
            yield loss._replace(cure=cure(history, write))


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
