"""Which of the code that a run passed over its requests turn out to depend on."""

from collections.abc import Hashable

from compactlint.analysis.guards import Guard
from compactlint.analysis.marks import Kind
from compactlint.analysis.values import Unknown, Value, lineage, marks_in
from compactlint.api.features import Feature
from compactlint.flow.exchange import Exchange


def needed_by(exchanges: list[Exchange]) -> set[Hashable]:
    values: list[Value] = []
    guards: list[Guard] = []
    for exchange in exchanges:
        request, body = exchange.request, exchange.request.body
        if not (request.config.may_be_set or request.on_demand or request.betas.sent or request.thinking_on):
            continue
        keys = ["compaction" if request.on_demand else "context_management", "model"]
        if request.uses(Feature.CLEAR_THINKING):
            keys.append("thinking")
        if any(edit.option("exclude_tools").is_set or edit.option("instructions").is_set for edit in request.edits):
            keys.append("tools")
        values += [body.get(key).value for key in keys]
        features = [(edit.when, edit.feature) for edit in request.edits_of(*Feature) if edit.feature]
        if any(not when.overlaps(request.betas.when_sent(feature.beta)) for when, feature in features):
            values += request.betas.unknowns
        guards += [edit.when.given(request.when) for edit in request.edits]
        guards += [beta.when.given(request.when) for beta in request.betas.sent]
        if exchange.compacted:
            values += [Value(None, source.marks) for source in lineage(exchange.history) if type(source) is Unknown]
    values += [atom.subject for guard in guards for atom in guard.atoms() if isinstance(atom.subject, Value)]
    return {mark.subject for mark in marks_in(*values) if mark.kind is Kind.POSTPONED}
