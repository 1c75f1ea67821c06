"""Finds a block that is added to the history that it should replace."""

from collections.abc import Iterator

from compactlint.flow.history import History, Write
from compactlint.interp.guards import Guard
from compactlint.interp.sequences import elements
from compactlint.interp.trace import Action
from compactlint.interp.values import Container, Unknown, containers, lineage
from compactlint.model.handling import Misplacement


def find_misplacements(history: History) -> Iterator[Misplacement]:
    exchange = history.exchange
    judged: set[Container] = set()
    for write in history.writes:
        if write.turn in judged or not write.adds_block:
            continue
        old_lists = lineage(write.target, whole=True) & exchange.whole_sources
        if not old_lists:
            continue
        judged.add(write.turn)
        if _has_last_turn(history, write) and not _is_cut(history, {write.target, *old_lists}, write.when):
            is_ahead = _is_ahead(history, write)
            if is_ahead or exchange.is_on_demand:  # behind is where a threshold block belongs
                yield Misplacement(write.event.span, is_ahead)


def _has_last_turn(history: History, write: Write) -> bool:
    """Whether the last turn that was sent is still in the list, so far as can be told."""
    present = {item.value for item in elements(write.target, write.when)}
    return all(turn in present or type(turn) is Unknown for turn in history.exchange.turns[-1:])


def _is_cut(history: History, lists: set[Container], when: Guard) -> bool:
    return any(event.subject in lists and event.when & when for event in history.events(Action.CUT))


def _is_ahead(history: History, write: Write) -> bool:
    target = write.target
    if target.created > history.exchange.time:
        return len(target.items) > 1 and write.turn in containers(target.items[0].value)
    return any(event.subject is target and event.span == write.event.span for event in history.events(Action.PREPEND))
