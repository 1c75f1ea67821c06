from collections.abc import Iterator

from compactlint.api.features import Feature
from compactlint.api.prices import clearing_payback
from compactlint.api.request import Edit, Request
from compactlint.api.spelling import sample
from compactlint.findings.finding import Severity
from compactlint.findings.rule import Fault, Note, rule
from compactlint.fixes.intents import Data, Intent, Remedy, ReplaceValue, SetKey

_USUAL_TRIGGER = 100_000
_ONE_RESULT = 2_000  # tokens


@rule("missing-clear-at-least", Severity.WARNING)
def check(request: Request) -> Iterator[Fault]:
    """Tool results are cleared with no minimum gain.

    ## What it finds

    A `clear_tool_uses_20250919` edit whose `clear_at_least` is absent, null or 0, a default of 0 included. It is quiet
    when an assignment or a spread sets the key later, even conditionally. The fix (unsafe) sets a quarter of the token
    trigger.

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
        minimum = edit.option("clear_at_least")
        zeros = [count for count in edit.counts("clear_at_least") if count.value == 0]
        if edit.misspells("clear_at_least") or not (zeros or minimum.is_absent):
            continue
        triggers = [count.value for count in edit.counts("trigger")]
        tokens = max(1, min(triggers, default=_USUAL_TRIGGER) // 4)
        value: dict[str, Data] = {"type": "input_tokens", "value": tokens}
        span = (zeros[0].span if zeros else minimum.entry) or edit.span
        if zeros:
            is_in_place = minimum.get("value").written == span
            intent: Intent | None = ReplaceValue(span, tokens) if is_in_place else None
        else:
            is_settable = edit.field.literal and (minimum.written is None or minimum.written == minimum.value.span)
            intent = SetKey(edit.field.literal, key, value) if edit.field.literal and is_settable else None
        yield Fault(
            span,
            f"`{key}` is {'0' if zeros else 'not set'}, so even a tiny clearing breaks the prompt cache.",
            help=f"Set a minimum, such as {sample(key, value, span.source.language)}.",
            cost=_cost(request, edit, min(triggers, default=_USUAL_TRIGGER)),
            notes=(Note(edit.span, "tool results are cleared here"),),
            remedy=intent and Remedy(f"Set `{key}` to {tokens:,} tokens", (intent,)),
        )


def _cost(request: Request, edit: Edit, trigger: int) -> str:
    for _, model in request.models(edit.when).listed:
        if payback := clearing_payback(model, trigger, _ONE_RESULT):
            return (
                f"Clearing {_ONE_RESULT:,} of {trigger:,} tokens on {model.id} costs ${payback.rewrite_usd:,.2f} "
                f"in cache writes, and takes {payback.turns:,} turns to pay back."
            )
    return "Each clearing writes the rest of the context to the cache again."
