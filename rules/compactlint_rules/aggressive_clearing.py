from collections.abc import Iterator
from itertools import product

from compactlint.base.finding import Severity
from compactlint.base.rule import Fault, Unchecked, rule
from compactlint.model.request import Edit, Request
from compactlint.spec.features import Feature
from compactlint_rules._common import used_here, using

_FEWEST_KEPT = 2
_LEAST_PERCENT = 5
_REPEATS = "The model may repeat calls that it no longer sees."


@rule("aggressive-clearing", Severity.ADVICE, applies=using(Feature.CLEAR_TOOL_USES))
def check(request: Request) -> Iterator[Fault | Unchecked]:
    """Clearing takes more than the model is likely to spare, or gains little.

    ## What it finds

    A tool-clearing edit that keeps fewer than 2 tool uses, clears all tool inputs, or whose `clear_at_least` is under
    5% of its token trigger.

    ## Why it matters

    A model that has lost its latest results calls the same tools again, and a small clearing does not pay for the cache
    that it breaks. These limits are rules of thumb.

    ## Bad

    ```python
    CLEAR = {
        "type": "clear_tool_uses_20250919",
        "clear_at_least": {"type": "input_tokens", "value": 25_000},
        "keep": {"type": "tool_uses", "value": 0},
    }
    ```

    ## Good

    ```python
    CLEAR = {
        "type": "clear_tool_uses_20250919",
        "clear_at_least": {"type": "input_tokens", "value": 25_000},
        "keep": {"type": "tool_uses", "value": 3},
    }
    ```
    """
    for edit in request.edits_of(Feature.CLEAR_TOOL_USES):
        yield from edit.gaps("keep", "clear_tool_inputs", "clear_at_least")
        yield from _few_kept(edit)
        yield from _inputs_cleared(edit, request.spelling.key("clear_tool_inputs"))
        yield from _small_gain(edit, request.spelling.key("clear_at_least"), request.uses_cache)


def _few_kept(edit: Edit) -> Iterator[Fault]:
    for keep in edit.counts("keep", "tool_uses"):
        if keep.value < _FEWEST_KEPT:
            yield Fault(
                keep.span or edit.span,
                "Clearing keeps only the latest tool use." if keep.value == 1 else "Clearing keeps no tool use at all.",
                help=f"Keep at least {_FEWEST_KEPT}.",
                cost=_REPEATS,
                notes=(used_here(edit.option("keep").get("value"), keep.span),),
            )


def _inputs_cleared(edit: Edit, key: str) -> Iterator[Fault]:
    inputs = edit.option("clear_tool_inputs")
    if inputs.equals(True):
        yield Fault(
            inputs.entry or edit.span,
            f"`{key}` erases what every cleared call asked for.",
            help="List only the tools whose inputs are large.",
            cost=_REPEATS,
        )


def _small_gain(edit: Edit, key: str, uses_cache: bool | None) -> Iterator[Fault]:
    for least, trigger in product(edit.counts("clear_at_least"), edit.counts("trigger")):
        if least.when & trigger.when and 0 < least.value * 100 < trigger.value * _LEAST_PERCENT:
            yield Fault(
                least.span or edit.span,
                f"`{key}` of {least.value:,} is under {_LEAST_PERCENT}% of the trigger.",
                help="Clear about a quarter of the trigger.",
                cost="" if uses_cache is False else "So small a clearing does not pay for any cache that it breaks.",
                notes=(used_here(edit.option("clear_at_least").get("value"), least.span),),
            )
