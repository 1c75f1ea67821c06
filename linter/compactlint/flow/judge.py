"""Fills in what a run did with each reply."""

from compactlint.analysis.machine import Machine
from compactlint.analysis.marks import Kind
from compactlint.analysis.trace import Action
from compactlint.analysis.values import Items, reachable, strings_in
from compactlint.api.features import Feature
from compactlint.api.handling import CarriedBlock
from compactlint.api.request import lacks
from compactlint.flow.blocks import BLOCK_TYPE, keeps
from compactlint.flow.cuts import find_misplacements, find_unchecked
from compactlint.flow.exchange import Exchange
from compactlint.flow.history import History
from compactlint.flow.losses import find_losses, keeps_block
from compactlint.flow.neighbours import Neighbours
from compactlint.flow.usage import counts_passes, find_uncounted


def judge(machine: Machine, exchanges: list[Exchange]) -> None:
    judged = set()
    for exchange in exchanges:
        request, history = exchange.request, History(machine, exchange, exchanges)
        handling, neighbours = request.handling, Neighbours(machine, request.span.source)
        handling.is_single_turn = history.is_single_turn
        handling.carried += [block for origin in exchanges if (block := _carried(origin, exchange, exchanges))]
        # A later round of the same call is there to show what became of the first reply.
        key = (request.span, tuple(exchange.stack), exchange.covers)
        if not exchange.compacted or key in judged:
            continue
        judged.add(key)
        handling.misplacements = list(find_misplacements(history))
        handling.losses = [] if handling.misplacements else find_losses(history, neighbours)
        handling.keeps_block = keeps_block(history)
        handling.unchecked_cuts = list(find_unchecked(history))
        handling.counts_passes = counts_passes(history)
        handling.uncounted = None if handling.counts_passes else find_uncounted(history)
        handling.first_block_reads = [e.span for e in history.events(Action.MISREAD) if e.subject is exchange.summary]
        pauses = any(edit.option("pause_after_compaction").equals(True) for edit in request.edits_of(Feature.COMPACT))
        handling.ignores_pause = pauses and not _notices_pause(history, neighbours)


def _carried(origin: Exchange, exchange: Exchange, exchanges: list[Exchange]) -> CarriedBlock | None:
    """The block of one exchange among the messages of another."""
    request = exchange.request
    if not origin.compacted or origin.time >= exchange.time or origin.request.span == request.span:
        return None
    when = request.when & origin.compacted & keeps(origin, request.body.get("messages").value)
    feature = Feature.ON_DEMAND if origin.is_on_demand else Feature.COMPACT
    rounds = [other.request for other in exchanges if other.request.span == request.span]
    is_other_branch = not origin.is_on_demand and any(not one.when & origin.request.uses(feature) for one in rounds)
    if not when or is_other_branch or not request.when.is_exact:
        return None
    shares_fault = lacks(origin.request.uses(feature), origin.request.betas.may_send(feature.beta))
    return CarriedBlock(feature, origin.request.span, when, shares_fault)


def _notices_pause(history: History, neighbours: Neighbours) -> bool:
    exchange, compared = history.exchange, set[str]()
    for test in history.machine.events[Action.COMPARE]:
        for ours, other in ((test.subject, test.value), (test.value, test.subject)):
            # A list of block types is a filter; a list of stop reasons is a test.
            kinds = (Kind.STOP_REASON,) if type(other) is Items else (Kind.STOP_REASON, Kind.BLOCK_TYPE)
            if type(ours) is not Items and exchange.marks_on(ours, *kinds):
                compared.update(text for held in reachable(other) for text in strings_in(held))
    # The AI SDK and LiteLLM report a pause as `other` and `length`.
    if any(BLOCK_TYPE in text for text in compared) or compared & {"other", "length"}:
        return True
    if exchange.is_in_loop and "end_turn" in compared and "tool_use" not in compared:
        return True
    leaves = any(exchange.marks_on(e.value, Kind.STOP_REASON) for e in history.events(Action.ESCAPE, Action.RETURN))
    return leaves and neighbours.test_for(BLOCK_TYPE)
