"""Describes a request for `inspect`: what was resolved, and what was not."""

from collections.abc import Iterator
from itertools import islice

from compactlint.analysis.examination import EditSummary, OptionSummary, RequestSummary
from compactlint.base.rule import Unchecked
from compactlint.base.verdict import Verdict
from compactlint.model.fields import Field
from compactlint.model.request import Edit, Request
from compactlint.syntax.ir import Scalar


def summarise(request: Request, verdicts: list[Verdict]) -> RequestSummary:
    edits = [*request.edits, *request.on_demand]
    return RequestSummary(
        location=request.span.location,
        client=request.client,
        models=tuple(dict.fromkeys(request.body.get("model").strings())),
        betas=tuple(dict.fromkeys(str(beta.value) for beta in request.betas.sent)),
        edits=tuple(_edit(request, edit) for edit in edits if edit.feature or edit.option("type").strings()),
        keeps_block=request.handling.keeps_block or request.owns_history,
        counts_passes=request.handling.counts_passes,
        unresolved=tuple((part, gap.reason) for part, gaps in _parts(request) for gap in islice(gaps, 1)),
        verdicts=tuple(verdicts),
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


def _parts(request: Request) -> Iterator[tuple[str, Iterator[Unchecked]]]:
    """Each part of a request, with the reasons why it is not known."""
    yield "call", request.call_gaps()
    yield "edits", request.edit_gaps()
    if request.is_sent:
        yield "model", request.body.get("model").gaps("it")
        yield "betas", request.beta_gaps()
    for edit in request.edits:
        for key in edit.feature.options if edit.feature else ():
            yield request.spelling.key(key), edit.gaps(key)
