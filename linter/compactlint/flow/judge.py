"""Fills in what a run did with each reply."""

from compactlint.base.rule import Unchecked
from compactlint.base.source import Span
from compactlint.flow.carried import find_carried
from compactlint.flow.cuts import find_unchecked
from compactlint.flow.exchange import Exchange
from compactlint.flow.gaps import history_gap, reply_gap
from compactlint.flow.history import History
from compactlint.flow.losses import find_losses
from compactlint.flow.misplacements import find_misplacements
from compactlint.flow.neighbours import Neighbours
from compactlint.flow.pauses import judge_pause
from compactlint.flow.usage import judge_usage
from compactlint.interp.machine import Machine
from compactlint.interp.trace import Action
from compactlint.model.request import Request
from compactlint.model.taints import Part


def judge(machine: Machine, exchanges: list[Exchange]) -> None:
    first_rounds: dict[object, Request] = {}
    for exchange in exchanges:
        request, history = exchange.request, History(machine, exchange, exchanges)
        request.handling.is_single_turn = history.is_single_turn
        request.handling.carried += find_carried(exchange, exchanges)
        # A later round of the same call is there to show what became of the first reply.
        call = (request.span, tuple(exchange.stack), exchange.covers)
        request.first_round = first_rounds.get(call)
        if not exchange.compacted and not request.owns_history:
            request.handling.give_up(Unchecked(f"replies are not followed through {request.client}"))
        elif exchange.compacted and request.first_round is None:
            first_rounds[call] = request
            _judge_reply(history, Neighbours(machine, request.span.source))


def _judge_reply(history: History, neighbours: Neighbours) -> None:
    handling = history.exchange.request.handling
    handling.misplacements = list(find_misplacements(history))
    handling.losses = [] if handling.misplacements else find_losses(history, neighbours)
    handling.keeps_block = bool(history.block_goes_back)
    handling.unchecked_cuts = find_unchecked(history)
    handling.reply_gap, handling.history_gap = reply_gap(history), history_gap(history)
    judge_usage(history, handling)
    handling.first_block_reads = _first_block_reads(history)
    judge_pause(history, neighbours, handling)


def _first_block_reads(history: History) -> list[Span]:
    """`content[0].text` takes the compaction block for a text block."""
    misses = (event for event in history.events(Action.MISS) if event.name == "text")
    return [event.span for event in misses if history.exchange.taints_on(event.subject, Part.BLOCK_TYPE)]
