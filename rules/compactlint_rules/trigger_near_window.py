from collections.abc import Iterator

from compactlint.api.features import Feature
from compactlint.api.request import Request
from compactlint.findings.finding import Severity
from compactlint.findings.rule import Fault, Note, rule
from compactlint.fixes.intents import Remedy, ReplaceValue

_ADVISED_RATIO = 0.6


@rule("trigger-near-window", Severity.WARNING)
def check(request: Request) -> Iterator[Fault]:
    """The compaction trigger leaves too little room below the context window.

    ## What it finds

    A trigger above 80% (the setting `max-trigger-ratio`) of the smallest window among the models that the edit can
    reach; at or past the window it is an error. For an unknown model the largest known window stands in. The fix
    (unsafe) sets 60% of the window.

    ## Why it matters

    The trigger is tested before a request runs. One large tool result can carry the conversation from under the trigger
    to past the window, and then the request fails instead of compacting.

    ## Bad

    ```python
    COMPACT = {
        "type": "compact_20260112",
        "trigger": {"type": "input_tokens", "value": 950_000},
    }
    ```

    ## Good

    ```python
    COMPACT = {
        "type": "compact_20260112",
        "trigger": {"type": "input_tokens", "value": 600_000},
    }
    ```
    """
    for edit in request.edits_of(Feature.COMPACT):
        for trigger in edit.counts("trigger"):
            listed = request.models(trigger.when).listed
            windows = [(model.context_window, choice) for choice, model in listed if model.context_window]
            window, choice = min(windows, key=lambda pair: pair[0], default=(request.catalogue.largest_window, None))
            if trigger.value <= window * request.max_trigger_ratio:
                continue
            whose = f"`{choice.spelling}`'s" if choice else "the largest known"
            written, advised = edit.option("trigger").get("value").written, int(window * _ADVISED_RATIO)
            is_past, advised = trigger.value >= window, min(advised, int(window * request.max_trigger_ratio))
            replace = (ReplaceValue(written, advised),) if written and written == trigger.span else ()
            yield Fault(
                trigger.span or edit.span,
                f"The compaction trigger of {trigger.value:,} is {trigger.value / window:.0%} of {whose} window of {window:,}.",
                help=f"Compact at about {advised:,} tokens, which leaves room for a large turn.",
                cost="The window fills before compaction can run."
                if is_past
                else "One large turn can overflow the window.",
                notes=(
                    Note(written, "it is the trigger here"),
                    Note(choice and choice.span, "the model is chosen here"),
                ),
                remedy=Remedy(f"Compact at {advised:,} tokens", replace) if replace else None,
                severity=Severity.ERROR if is_past else None,
            )
