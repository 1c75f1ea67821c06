"""Describes a request for `inspect`: what was resolved, and what was not."""

from collections.abc import Iterator

from compactlint.analysis.examination import EditSummary, OptionSummary, RequestSummary
from compactlint.interp.taints import Kind
from compactlint.interp.values import Unknown, Value, reachable
from compactlint.model.fields import Field
from compactlint.model.request import Edit, Request
from compactlint.spec.features import Feature
from compactlint.syntax.ir import Scalar


def summarise(request: Request) -> RequestSummary:
    edits = [*request.edits, *request.on_demand]
    compacts = bool(request.uses(Feature.COMPACT, Feature.ON_DEMAND)) and not request.never_grows
    return RequestSummary(
        location=request.span.location,
        client=request.client,
        models=tuple(dict.fromkeys(request.body.get("model").strings())),
        betas=tuple(dict.fromkeys(str(beta.value) for beta in request.betas.sent)),
        edits=tuple(_edit(request, edit) for edit in edits if edit.feature or edit.option("type").strings()),
        history=_history(request) if compacts else "",
        usage=_usage(request) if compacts else "",
        unresolved=tuple(_unresolved(request)),
        paths=request.depends_on,
        may_cache=request.uses_cache is not False,
    )


def _edit(request: Request, edit: Edit) -> EditSummary:
    name = edit.feature.type if edit.feature else edit.option("type").strings()[0]
    defaults = edit.feature.defaults if edit.feature else {}
    options = tuple(_option(key, edit.option(key), default) for key, default in defaults.items())
    return EditSummary(name, edit.span.location, not request.when.implies(edit.when), options)


def _option(name: str, option: Field, default: object) -> OptionSummary:
    if option.is_absent:
        value, unit = (default["value"], default["type"]) if isinstance(default, dict) else (default, "")
        return OptionSummary(name, (value,) if isinstance(value, str | int) else (), unit, is_default=True)
    count, units = option.get("value"), option.get("type").strings()
    parts = [option, count, *option.under(option.is_list).elements()]
    values: list[Scalar] = [constant.value for part in parts for constant in part.constants()]
    if units == ["all"]:
        values, units = ["all"], []
    is_unknown = any(part.is_unknown for part in parts)
    return OptionSummary(name, tuple(dict.fromkeys(values)), units[0] if units else "", may_be_unknown=is_unknown)


def _history(request: Request) -> str:
    handling = request.handling
    if handling.losses:
        return "the compaction block is dropped"
    if handling.misplacements:
        return "the compaction block is misplaced"
    if handling.keeps_block or request.is_runner:
        return "the compaction block is kept"
    return "a single turn" if handling.is_single_turn else "no write of the reply to the history was seen"


def _usage(request: Request) -> str:
    if request.handling.uncounted:
        return "the compaction pass is left out"
    return "the compaction pass is counted" if request.handling.counts_passes else "no use of the token counts was seen"


def _unresolved(request: Request) -> Iterator[tuple[str, str]]:
    if not request.is_sent:
        yield "call", "no call that sends this config was found"
    model = request.body.get("model")
    if model.is_unknown and not model.strings() and request.is_sent:
        yield "model", _why(model.value)
    if request.betas.unresolved.ordinarily() and request.is_sent:
        needed = [edit for edit in request.edits_of(*Feature) if edit.feature]
        if any(edit.feature and not edit.when.implies(request.betas.when_sent(edit.feature.beta)) for edit in needed):
            yield "betas", _why(*request.betas.unknowns)
    for edit in request.edits:
        if edit.field.is_unknown.ordinarily() or edit.option("type").is_unknown.ordinarily():
            yield "edits", _why(edit.field.value)
            return
        for key in edit.feature.options if edit.feature else ():
            option = edit.option(key)
            if any(part.is_unknown and not part.is_set for part in (option, option.get("value"))):
                yield request.spelling.key(key), _why(option.value)


def _why(*values: Value) -> str:
    unknown = next((held for held in reachable(*values) if type(held) is Unknown), None)
    if unknown is None:
        return "it is only known at run time"
    origin = next((link for link in unknown.ancestry() if link.span), unknown).span
    where = f" (line {origin.location.line} of {origin.source.path.rpartition('/')[2]})" if origin else ""
    kinds = {taint.kind for taint in unknown.taints}
    if "env" in unknown.name:
        return f"it is read from the environment{where}"
    if Kind.DEFERRED in kinds:
        return f"it lies beyond the limits of the analysis{where}"
    if Kind.PARAMETER in kinds:
        return f"it is an argument that no visible caller resolves{where}"
    return f"it comes from code outside the project, or is computed at run time{where}"
