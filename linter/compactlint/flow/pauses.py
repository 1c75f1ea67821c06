"""Judges whether code that asks for a pause after compaction notices when one happens."""

from collections.abc import Iterator

from compactlint.base.rule import Unchecked
from compactlint.flow.blocks import BLOCK_TYPE, strings_within
from compactlint.flow.history import History
from compactlint.flow.neighbours import Neighbours
from compactlint.interp.guards import any_of
from compactlint.interp.taints import Kind
from compactlint.interp.trace import Action
from compactlint.interp.values import Items, Known, Unknown, Value, reachable
from compactlint.model.handling import Handling
from compactlint.model.taints import Part
from compactlint.semantic import guesses
from compactlint.spec.features import Feature
from compactlint.spec.turns import PAUSE_REASONS


def judge_pause(history: History, neighbours: Neighbours, handling: Handling) -> None:
    exchange = history.exchange
    if not any(
        edit.option("pause_after_compaction").equals(True) for edit in exchange.request.edits_of(Feature.COMPACT)
    ):
        return
    reasons = list(_compared_with(history, Part.STOP_REASON))
    named = {text for other in reasons for text in strings_within(other)}
    # A loop that goes on until the turn ends also goes on after a pause.
    goes_on = exchange.is_in_loop and "end_turn" in named and "tool_use" not in named
    resumed = any_of(other.request.when for other in history.later)
    if (
        BLOCK_TYPE in named
        or named & PAUSE_REASONS
        or (goes_on and exchange.compacted.ordinarily().implies(resumed.ordinarily()))
    ):
        return
    # A list of block types is a filter, and no test.
    types = [other for other in _compared_with(history, Part.BLOCK_TYPE) if type(other) is not Items]
    if goes_on:
        handling.pause_gap = Unchecked("the loop is not seen to go on after a pause")
    elif any(BLOCK_TYPE in text for other in types for text in strings_within(other)):
        handling.pause_gap = Unchecked("the code looks for the block, but not for the stop reason that goes with it")
    elif any(map(_may_name_pause, reasons + types)):
        handling.pause_gap = Unchecked("the stop reason is compared with a value that could not be resolved")
    elif _stop_reason_leaves(history) and neighbours.test_for(BLOCK_TYPE):
        handling.pause_gap = Unchecked("the stop reason goes to code that could not be followed")
    else:
        handling.ignores_pause = True


def _may_name_pause(operand: Value) -> bool:
    """A constant that we cannot resolve may be the very one, and so may any unknown member of a table."""
    if type(operand) is Unknown:
        return guesses.NAMES_PAUSE.search(operand.name) is not None or operand.thunk.follow is not None
    return any(type(member) is Unknown for member in reachable(operand))


def _compared_with(history: History, kind: Kind) -> Iterator[Value]:
    """What the stop reason, or the block's type, is compared with."""
    for test in history.machine.events[Action.COMPARE]:
        for ours, other in ((test.subject, test.value), (test.value, test.subject)):
            is_about_usage = any(taint.kind is Part.PASS_TYPE for taint in ours.taints) and type(ours) is Known
            if type(ours) is not Items and not is_about_usage and history.exchange.taints_on(ours, kind):
                yield other


def _stop_reason_leaves(history: History) -> bool:
    leaving = history.events(Action.ESCAPE, Action.RETURN)
    return any(history.exchange.taints_on(event.value, Part.STOP_REASON) for event in leaving)
