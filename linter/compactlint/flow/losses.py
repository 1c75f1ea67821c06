"""Finds where a compaction block is lost on its way back into the history."""

from collections.abc import Iterator

from msgspec.structs import replace

from compactlint.flow.blocks import blocks_in, content_of
from compactlint.flow.culprits import describe
from compactlint.flow.cures import cure
from compactlint.flow.filters import filter_in
from compactlint.flow.history import CONTENT_KINDS, History, Write
from compactlint.flow.inference import infer_loss
from compactlint.flow.keeping import keeps
from compactlint.flow.neighbours import Neighbours
from compactlint.interp.guards import Guard, any_of
from compactlint.interp.taints import Taints
from compactlint.interp.trace import Action
from compactlint.interp.values import Container, Unknown
from compactlint.model.handling import Loss, LossKind
from compactlint.model.request import lacks
from compactlint.model.taints import Part
from compactlint.spec.turns import CONTENT_KEYS


def find_losses(history: History, neighbours: Neighbours) -> list[Loss]:
    exchange = history.exchange
    if history.sends_bare_summary:
        return []
    if _stores_bare_summary(history):
        return list(_rebuilt_unsigned(history, neighbours))
    losses = list(_traced(history)) or list(_stripped(history))[:1]
    if losses or exchange.is_on_demand or exchange.request.is_runner:
        return losses
    if span := filter_in(exchange.request.body.get("messages")):
        return [Loss(LossKind.FILTER, span, None)]
    loss = infer_loss(history, neighbours) if _trail_ends(history) else None
    return [loss] if loss else []


def _rebuilt_unsigned(history: History, neighbours: Neighbours) -> Iterator[Loss]:
    """An on-demand summary is stored without its signature, and connected code makes a block that has none."""
    exchange = history.exchange
    kept = (event.value for event in history.events(Action.ESCAPE, Action.WRITE, Action.ADD, Action.RETURN))
    drops_signature = exchange.is_on_demand and not any(exchange.taints_on(value, Part.SIGNATURE) for value in kept)
    if drops_signature and (block := neighbours.unsigned_block()):
        yield Loss(LossKind.UNSIGNED, block, None, is_traced=False)


def _trail_ends(history: History) -> bool:
    """Whether earlier turns come from external code, and the block is not seen being sent again."""
    if not history.comes_from_outside or history.exchange.request.handling.is_single_turn:
        return False
    return not any(write.adds_block and history.is_sent(write.target) for write in history.writes)


def _traced(history: History) -> Iterator[Loss]:
    exchange = history.exchange
    lost: list[tuple[Taints, Guard]] = []
    for write in _losing_writes(history):
        # A turn that is converted from one that has already lost the block is the same mistake.
        taints = frozenset(exchange.taints_on(write.turn, *CONTENT_KINDS))
        is_converted = any(taints <= earlier and write.when.overlaps(when) for earlier, when in lost)
        lost.append((taints, write.when))
        if not is_converted and (not exchange.is_on_demand or _is_swapped_in(history, write)):
            loss = describe(history, content_of(write.turn), write.event, is_traced=not exchange.is_guessed)
            yield replace(loss, cure=cure(history, write))


def _stripped(history: History) -> Iterator[Loss]:
    """A turn that went back whole has its content replaced in place, as a cleaner of the history does."""
    exchange = history.exchange
    turns = {write.turn for write in history.writes if history.includes(write.target)}
    places = {event.span for event in history.events(Action.WRITE) if event.subject in turns}
    for event in history.events(Action.REPLACE):
        if event.name in CONTENT_KEYS and event.span in places:
            held = event.when & exchange.compacted & keeps(exchange, event.subject)
            if lacks(held, keeps(exchange, event.value)):
                yield describe(history, event.value, event, is_traced=not exchange.is_guessed)


def _losing_writes(history: History) -> Iterator[Write]:
    """For each turn that goes back without the block, the first place where it does."""
    judged: set[Container] = set()
    for write in history.writes:
        if write.turn in judged or not (history.includes(write.target) or _is_swapped_in(history, write)):
            continue
        if not lacks(write.when, _made_good(history, write)) or history.is_on_error_path(write.event):
            judged.add(write.turn)
        elif not _is_own_format(history, write):
            judged.add(write.turn)
            yield write


def _made_good(history: History, write: Write) -> Guard:
    """When this write, or another that can stand in for it, adds the block."""
    in_same_list = any_of(other.adds_block for other in history.writes if other.target is write.target)
    if history.is_sent_as_it_is(write.target):
        return in_same_list
    # A list that is converted may get the block back on the way, and one that is never sent may have another purpose.
    restored = any_of(other.adds_block for other in history.writes if history.is_sent_as_it_is(other.target))
    return in_same_list | (restored if history.is_sent(write.target) else history.block_goes_back)


def _is_swapped_in(history: History, write: Write) -> bool:
    """Whether the turn is an on-demand result, which starts a new history."""
    return history.exchange.is_on_demand and bool(blocks_in(write.turn))


def _is_own_format(history: History, write: Write) -> bool:
    """The application's own format may hold the summary in its own way; what it converts that to is judged."""
    is_wire_format = history.is_sent_as_it_is(write.target) or _is_swapped_in(history, write)
    return not is_wire_format and bool(history.exchange.taints_on(write.turn, Part.SUMMARY))


def _stores_bare_summary(history: History) -> bool:
    outliving = [event for event in history.events(Action.WRITE) if type(event.subject) is Unknown or not history.later]
    outside_blocks = (event for event in (*history.stores, *outliving) if not blocks_in(event.subject))
    return any(history.is_bare_summary(event.value) for event in outside_blocks)
