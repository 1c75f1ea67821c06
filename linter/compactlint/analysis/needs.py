"""What a run's requests turn out to depend on: code that it passed over, or arguments that only callers know."""

from collections.abc import Hashable

from compactlint.flow.exchange import Exchange
from compactlint.flow.gaps import skipped_rewrites
from compactlint.flow.history import History
from compactlint.interp.machine import Machine
from compactlint.interp.taints import DEFERRED, PARAMETER
from compactlint.interp.trace import Action, Event
from compactlint.interp.values import Unknown, Value, taints_in, tested_by
from compactlint.model.request import Request
from compactlint.model.taints import MODEL, Part
from compactlint.spec.features import Feature
from compactlint.spec.spelling import WIRE

_BETAS = frozenset(feature.beta for feature in Feature)


def needed_by(machine: Machine, exchanges: list[Exchange]) -> set[Hashable]:
    comparisons = machine.events[Action.COMPARE]
    values = [side for test in comparisons if _tests_reply(test) for side in (test.subject, test.value)]
    for exchange in exchanges:
        values += _decisive(exchange.request) + _gates(exchange.request)
        if exchange.request.uses(*Feature):
            values += exchange.request.betas.overriding
            if exchange.request.spelling is not WIRE:  # a framework picks its route by the model
                values.append(exchange.request.body.get("model").value)
        if exchange.compacted:  # a filter may lie between the store and the request
            values += [Value(None, source.taints) for source in _unknown_turns(exchange)]
            values += [call.subject for call in skipped_rewrites(History(machine, exchange, []))]
    return {taint.subject for taint in taints_in(*values) if taint.kind is DEFERRED}


def _tests_reply(test: Event) -> bool:
    """Whether a block's type or a stop reason is compared with something, which decides what becomes of the block."""
    return any(taint.kind in (Part.BLOCK_TYPE, Part.STOP_REASON) for taint in test.subject.taints | test.value.taints)


def _gates(request: Request) -> list[Value]:
    """The unresolved tests that keep an edit from some models, or a beta from an edit that is always there."""
    of_edits = [value for edit in request.edits for value in tested_by(edit.when.given(request.when))]
    found = [value for value in of_edits if any(taint.kind is MODEL for taint in value.taints)]
    if any(request.when.implies(edit.when) for edit in request.edits):
        found += [
            value
            for beta in request.betas.sent
            if beta.value in _BETAS
            for value in tested_by(beta.when.given(request.when))
        ]
    return found


def _unknown_turns(exchange: Exchange) -> list[Unknown]:
    """The unknown lists whose elements become the request's messages."""
    sources = [source for source in exchange.sources if type(source) is Unknown]
    return [source for source in sources if source in exchange.whole_sources or source.facts.element]


def depends_on_caller(exchange: Exchange) -> bool:
    values = _decisive(exchange.request)
    if exchange.compacted or exchange.request.thinking_on:
        # The history is the caller's own list, or a conversion of it, and not something loaded here.
        values += [source for source in _unknown_turns(exchange) if source.origin.arguments is None]
    return any(taint.kind is PARAMETER for taint in taints_in(*values))


def _decisive(request: Request) -> list[Value]:
    """The parts of a request that some rule's answer turns on."""
    if not (request.config.may_be_set or request.on_demand or request.betas.sent or request.thinking_on):
        return []
    keys = ["compaction" if request.on_demand else "context_management"]
    edits = request.edits_of(*Feature)
    if request.thinking_on or any(edit.feature is not Feature.CLEAR_TOOL_USES for edit in edits):
        keys.append("model")
    if request.uses(Feature.CLEAR_THINKING):
        keys.append("thinking")
    if any(edit.option("exclude_tools").is_set or edit.option("instructions").is_set for edit in edits):
        keys.append("tools")
    values = [request.body.get(key).value for key in keys if request.is_sent]
    values += [edit.field.value for edit in edits]
    if request.is_sent and any(
        edit.feature and not edit.when.overlaps(request.betas.when_sent(edit.feature.beta)) for edit in edits
    ):
        values += request.betas.unknowns
    return values
