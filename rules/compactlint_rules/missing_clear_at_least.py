from collections.abc import Iterator

from compactlint.base.finding import Severity
from compactlint.base.intents import Data, Remedy, SetKey
from compactlint.base.rule import Fault, Note, Unchecked, rule
from compactlint.base.wording import counted
from compactlint.model.fields import Number
from compactlint.model.request import Edit, Request
from compactlint.spec.features import Feature
from compactlint.spec.prices import clearing_payback, dollars
from compactlint.spec.spelling import sample
from compactlint_rules._common import set_number, using

_USUAL_TRIGGER = 100_000
_ONE_RESULT = 2_000  # tokens
_EFFECTS = {
    True: "even a tiny clearing breaks the prompt cache",
    None: "even a tiny clearing breaks any prompt cache",
    False: "tool results are cleared however little that frees",
}


@rule("missing-clear-at-least", Severity.WARNING, applies=using(Feature.CLEAR_TOOL_USES))
def check(request: Request) -> Iterator[Fault | Unchecked]:
    """Tool results are cleared with no minimum gain.

    ## What it finds

    A `clear_tool_uses_20250919` edit whose `clear_at_least` is absent, null or 0, a default of 0 included. It is quiet
    when an assignment or a spread sets the key later, even conditionally. The fix (unsafe) sets a quarter of the token
    trigger, where that is known.

    ## Why it matters

    Clearing changes the start of the prompt, so all that remains is written to the cache again. With no minimum, that
    can happen on every turn, each time to save one tool result.

    ## Bad

    ```python
    CLEAR = {
        "type": "clear_tool_uses_20250919",
        "trigger": {"type": "input_tokens", "value": 100_000},
    }
    ```

    ## Good

    ```python
    CLEAR = {
        "type": "clear_tool_uses_20250919",
        "trigger": {"type": "input_tokens", "value": 100_000},
        "clear_at_least": {"type": "input_tokens", "value": 25_000},
    }
    ```
    """
    key = request.spelling.key("clear_at_least")
    for edit in request.edits_of(Feature.CLEAR_TOOL_USES):
        yield from edit.gaps("clear_at_least")
        minimum = edit.option("clear_at_least")
        zero = next((count for count in edit.counts("clear_at_least") if count.value == 0), None)
        if edit.misspells("clear_at_least") or not (zero or minimum.is_absent):
            continue
        triggers = [count.value for count in edit.counts("trigger")]
        trigger = min(triggers, default=_USUAL_TRIGGER)
        tokens = max(1, trigger // 4)
        span = (zero.span if zero else minimum.entry) or edit.span
        yield Fault(
            span,
            f"`{key}` is {'0' if zero else 'not set'}, so {_EFFECTS[request.uses_cache]}.",
            help=f"Set a minimum, such as {sample(key, _minimum(tokens), span.source.language)}.",
            cost=_cost(request, edit, trigger),
            notes=(Note(edit.span, "tool results are cleared here"),),
            # With no token trigger to go by, any number might stop the clearing altogether.
            remedy=_remedy(edit, key, zero, tokens) if triggers else None,
        )


def _minimum(tokens: int) -> Data:
    return {"type": "input_tokens", "value": tokens}


def _remedy(edit: Edit, key: str, zero: Number | None, tokens: int) -> Remedy | None:
    title, minimum = f"Set `{key}` to {tokens:,} tokens", edit.option("clear_at_least")
    if zero:
        return set_number(title, minimum.get("value"), zero.span, tokens)
    is_from_elsewhere = minimum.written not in (None, minimum.value.span)
    if edit.field.literal is None or is_from_elsewhere:
        return None
    return Remedy(title, (SetKey(edit.field.literal, key, _minimum(tokens)),))


def _cost(request: Request, edit: Edit, trigger: int) -> str:
    if request.uses_cache is False:
        return "The model loses earlier results for next to no gain."
    opening = "Clearing" if request.uses_cache else "If the prompt is cached, clearing"
    for _, model in request.models(edit.when).listed:
        if payback := clearing_payback(model, trigger, _ONE_RESULT):
            return (
                f"{opening} {_ONE_RESULT:,} of {trigger:,} tokens on {model.id} costs {dollars(payback.rewrite_usd)} "
                f"in cache writes, and takes {counted(payback.turns, 'turn')} to pay back."
            )
    return f"{opening} writes the rest of the context to the cache again each time."
