"""Where a request's triggers lie in each model's window, and what reaching them costs."""

from collections.abc import Iterator

from msgspec import Struct

from compactlint.analysis.examination import EditSummary, RequestSummary
from compactlint.spec.features import Feature
from compactlint.spec.models import Catalogue, Model
from compactlint.spec.prices import SUMMARY_TOKENS, Payback, clearing_payback, summary_cost

SMALL_CLEARING = 2_000  # the tokens that a clearing is taken to free when nothing makes it free more
ASSUMPTIONS = (
    "Costs are at list prices, for a context that has just reached the trigger.",
    "A clearing frees `clear_at_least` tokens, or without that one tool result of "
    f"{SMALL_CLEARING:,}. The rest is written to the five-minute cache again, and every later turn hits the cache.",
    f"A compaction pass reads the context uncached and writes a summary of {SUMMARY_TOKENS:,} tokens.",
)


class Trigger(Struct, frozen=True):
    type: str  # of its edit
    tokens: int
    cleared_tokens: int | None = None
    payback: Payback | None = None
    summary_usd: float | None = None


class Outlook(Struct, frozen=True):
    model: str | None  # as the code spells it; None when it could not be resolved
    context_window: int
    window_is_assumed: bool  # the model's is unknown, so the largest known one stands in
    triggers: tuple[Trigger, ...]


def outlooks(request: RequestSummary, catalogue: Catalogue) -> Iterator[Outlook]:
    """One for each model that the request can go to."""
    spellings: tuple[str | None, ...] = request.models or (None,)
    for spelling in spellings:
        model = catalogue.find(spelling or "") or Model(spelling or "", tier="")
        triggers = {trigger for edit in request.edits for trigger in _triggers(edit, model, request.may_cache)}
        ordered = tuple(sorted(triggers, key=lambda each: (each.tokens, each.type, each.cleared_tokens or 0)))
        yield Outlook(spelling, model.context_window or catalogue.largest_window, not model.context_window, ordered)


def _triggers(edit: EditSummary, model: Model, may_cache: bool) -> Iterator[Trigger]:
    for tokens in _token_counts(edit, "trigger"):
        if edit.type == Feature.COMPACT.type:
            yield Trigger(edit.type, tokens, summary_usd=summary_cost(model, tokens))
        elif edit.type == Feature.CLEAR_TOOL_USES.type:
            cleared = _least_cleared(edit)
            payback = clearing_payback(model, tokens, cleared) if cleared and may_cache else None
            yield Trigger(edit.type, tokens, cleared, payback)


def _least_cleared(edit: EditSummary) -> int | None:
    if known := _token_counts(edit, "clear_at_least"):
        return min(known)
    is_unknown = any(option.name == "clear_at_least" and option.may_be_unknown for option in edit.options)
    return None if is_unknown else SMALL_CLEARING


def _token_counts(edit: EditSummary, name: str) -> list[int]:
    options = [option for option in edit.options if option.name == name and option.unit == "input_tokens"]
    numbers = [value for option in options for value in option.values if isinstance(value, int | float)]
    return [int(number) for number in numbers if 1 <= number < 2**53]
