"""Judges whether code that asks for a pause after compaction notices when one happens."""

from collections.abc import Iterator

from compactlint.flow.blocks import BLOCK_TYPE, strings_within
from compactlint.flow.history import History
from compactlint.flow.neighbours import Neighbours
from compactlint.interp.taints import Kind
from compactlint.interp.trace import Action
from compactlint.interp.values import Items, Known, Unknown, Value, reachable
from compactlint.spec.features import Feature
from compactlint.spec.turns import PAUSE_REASONS


def ignores_pause(history: History, neighbours: Neighbours) -> bool:
    edits = history.exchange.request.edits_of(Feature.COMPACT)
    if not any(edit.option("pause_after_compaction").equals(True) for edit in edits):
        return False
    if _tests_for_pause(history):
        return False
    return not (_stop_reason_leaves(history) and neighbours.test_for(BLOCK_TYPE))


def _tests_for_pause(history: History) -> bool:
    operands = list(_compared_with_reply(history))
    if any(map(_may_name_pause, operands)):
        return True
    compared = {text for other in operands for text in strings_within(other)}
    if any(BLOCK_TYPE in text for text in compared) or compared & PAUSE_REASONS:
        return True
    # A loop that goes on until the turn ends also goes on after a pause.
    return history.exchange.is_in_loop and "end_turn" in compared and "tool_use" not in compared


def _may_name_pause(operand: Value) -> bool:
    """A constant that we cannot resolve may be the very one, and so may any unknown member of a table."""
    if type(operand) is Unknown:
        last = operand.name.rpartition(".")[2]
        return last.isupper() or BLOCK_TYPE in last.lower() or operand.follow is not None
    return any(type(member) is Unknown for member in reachable(operand))


def _compared_with_reply(history: History) -> Iterator[Value]:
    """What the stop reason or the block's type is compared with."""
    for test in history.machine.events[Action.COMPARE]:
        for ours, other in ((test.subject, test.value), (test.value, test.subject)):
            # A list of block types is a filter; a list of stop reasons is a test.
            kinds = (Kind.STOP_REASON,) if type(other) is Items else (Kind.STOP_REASON, Kind.BLOCK_TYPE)
            is_about_usage = any(taint.kind is Kind.PASS_TYPE for taint in ours.taints) and type(ours) is Known
            if type(ours) is not Items and not is_about_usage and history.exchange.taints_on(ours, *kinds):
                yield other


def _stop_reason_leaves(history: History) -> bool:
    leaving = history.events(Action.ESCAPE, Action.RETURN)
    return any(history.exchange.taints_on(event.value, Kind.STOP_REASON) for event in leaving)
