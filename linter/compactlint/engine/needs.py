"""What a run's requests turn out to depend on: code that it passed over, or arguments that only callers know."""

from collections.abc import Hashable

from compactlint.analysis.marks import Kind
from compactlint.analysis.values import Unknown, Value, marks_in
from compactlint.api.features import Feature
from compactlint.api.request import Request
from compactlint.flow.exchange import Exchange


def needed_by(exchanges: list[Exchange]) -> set[Hashable]:
    values: list[Value] = []
    for exchange in exchanges:
        request = exchange.request
        values += _decisive(request)
        guards = [edit.when for edit in request.edits] + [beta.when for beta in request.betas.sent]
        atoms = [atom for guard in guards for atom in guard.given(request.when).atoms()]
        values += [atom.subject for atom in atoms if isinstance(atom.subject, Value)]
        if exchange.compacted:  # a filter may lie between the store and the request
            values += [Value(None, source.marks) for source in exchange.sources if type(source) is Unknown]
    return {mark.subject for mark in marks_in(*values) if mark.kind is Kind.POSTPONED}


def depends_on_caller(exchange: Exchange) -> bool:
    values = _decisive(exchange.request)
    if exchange.compacted or exchange.request.thinking_on:
        # The history is the caller's own list, or a conversion of it, and not something loaded here.
        values += [source for source in exchange.sources if type(source) is Unknown and _is_given(source, exchange)]
    return any(mark.kind is Kind.PARAMETER for mark in marks_in(*values))


def _is_given(source: Unknown, exchange: Exchange) -> bool:
    return source.arguments is None and (source in exchange.whole_sources or "element" in source.derived)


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
    values = [request.body.get(key).value for key in keys]
    if any(edit.feature and not edit.when.overlaps(request.betas.when_sent(edit.feature.beta)) for edit in edits):
        values += request.betas.unknowns
    return values
