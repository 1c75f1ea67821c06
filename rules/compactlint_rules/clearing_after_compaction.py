from collections.abc import Iterator
from itertools import product

from compactlint.base.finding import Severity
from compactlint.base.rule import Fault, Note, Unchecked, rule
from compactlint.model.request import Request
from compactlint.spec.features import MINIMUM_COMPACT_TRIGGER, Feature


@rule(
    "clearing-after-compaction",
    Severity.WARNING,
    applies=lambda request: request.uses(Feature.CLEAR_TOOL_USES) and request.uses(Feature.COMPACT),
)
def check(request: Request) -> Iterator[Fault | Unchecked]:
    """Tool results are cleared no earlier than compaction runs.

    ## What it finds

    A tool-clearing token trigger at or above the compaction trigger, defaults included (100,000 and 150,000). A trigger
    that counts tool uses is not compared.

    ## Why it matters

    Clearing needs no model call, so it should get the first chance. Compaction resets the context before a higher
    trigger is ever reached.

    ## Bad

    ```python
    CLEAR = {
        "type": "clear_tool_uses_20250919",
        "trigger": {"type": "input_tokens", "value": 200_000},
        "clear_at_least": {"type": "input_tokens", "value": 25_000},
    }
    CONTEXT = {"edits": [CLEAR, {"type": "compact_20260112"}]}
    ```

    ## Good

    ```python
    CLEAR = {
        "type": "clear_tool_uses_20250919",
        "trigger": {"type": "input_tokens", "value": 90_000},
        "clear_at_least": {"type": "input_tokens", "value": 25_000},
    }
    CONTEXT = {"edits": [CLEAR, {"type": "compact_20260112"}]}
    ```
    """
    for clearing, compaction in product(request.edits_of(Feature.CLEAR_TOOL_USES), request.edits_of(Feature.COMPACT)):
        yield from (*clearing.gaps("trigger"), *compaction.gaps("trigger"))
        for clear, compact in product(clearing.counts("trigger"), compaction.counts("trigger")):
            # A trigger under the floor is `invalid-config`'s to report.
            if (clear.when & compact.when).can_hold() and clear.value >= compact.value >= MINIMUM_COMPACT_TRIGGER:
                yield Fault(
                    clear.span or compact.span or clearing.span,
                    f"Clearing starts at {clear.value:,} tokens, but compaction has already run at {compact.value:,}.",
                    help="Set the clearing trigger well below the compaction trigger.",
                    cost="Summaries are paid for where clearing old tool results would have done.",
                    notes=(
                        Note(clearing.span, "tool results are cleared here"),
                        Note(compact.span or compaction.span, "compaction is triggered here"),
                    ),
                )
