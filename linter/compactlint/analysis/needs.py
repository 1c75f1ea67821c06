"""What a run's requests turn out to depend on: code that it passed over, or arguments that only callers know."""

from collections.abc import Hashable, Iterable, Iterator

from compactlint.flow.exchange import Exchange
from compactlint.flow.gaps import skipped_rewrites
from compactlint.flow.history import History
from compactlint.interp.machine import Machine
from compactlint.interp.taints import DEFERRED, PARAMETER
from compactlint.interp.trace import Action, Event
from compactlint.interp.values import Unknown, Value, taints_in, tested_by
from compactlint.model.request import Request
from compactlint.model.taints import MODEL, Part
from compactlint.spec.features import BETAS, Feature
from compactlint.spec.spelling import WIRE


class Needs:
    """The calls and imports that a search has found it must follow. Later runs follow them from the start."""

    def __init__(self) -> None:
        self._of_requests: set[Hashable] = set()
        self._of_histories: set[Hashable] = set()

    def wanted(self, *, follows_history: bool) -> set[Hashable]:
        return self._of_requests | (self._of_histories if follows_history else set())

    def learn(self, machine: Machine, exchanges: list[Exchange], *, follows_history: bool) -> bool:
        """Whether the pass in progress has passed over something that it needs."""
        self._of_requests |= _deferred(_request_inputs(exchanges))
        if follows_history:
            self._of_histories |= _deferred(_history_inputs(machine, exchanges))
        return not self.wanted(follows_history=follows_history) <= machine.wanted


def _deferred(values: Iterable[Value]) -> set[Hashable]:
    return {taint.subject for taint in taints_in(*values) if taint.kind is DEFERRED}


def _request_inputs(exchanges: list[Exchange]) -> Iterator[Value]:
    for request in (exchange.request for exchange in exchanges):
        yield from _decisive(request) + _gates(request)
        if request.uses(*Feature):
            yield from request.betas.overriding
            if request.spelling is not WIRE:  # a framework picks its route by the model
                yield request.body.get("model").value


def _history_inputs(machine: Machine, exchanges: list[Exchange]) -> Iterator[Value]:
    for test in filter(_tests_reply, machine.events[Action.COMPARE]):
        yield from (test.subject, test.value)
    for exchange in exchanges:
        if exchange.compacted:  # a filter may lie between the store and the request
            yield from (Value(None, source.taints) for source in _unknown_turns(exchange))
            yield from (call.subject for call in skipped_rewrites(History(machine, exchange, [])))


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
            if beta.value in BETAS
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
