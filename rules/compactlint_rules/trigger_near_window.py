from collections.abc import Iterator

from compactlint.base.finding import Severity
from compactlint.base.rule import Fault, Unchecked, rule
from compactlint.interp.guards import Guard
from compactlint.model.request import ModelChoice, Request
from compactlint.spec.features import Feature
from compactlint_rules._common import model_note, set_number, used_here, using

_ADVISED_RATIO = 0.6
_NEVER_COMPACTS = "The window fills before compaction can run."
_MAY_OVERFLOW = "One large turn can overflow the window."


@rule("trigger-near-window", Severity.WARNING, applies=using(Feature.COMPACT))
def check(request: Request) -> Iterator[Fault | Unchecked]:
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
        yield from edit.gaps("trigger")
        option = edit.option("trigger").get("value")
        for trigger in edit.counts("trigger"):
            window, choice = _smallest_window(request, trigger.when)
            if trigger.value <= window * request.max_trigger_ratio:
                if choice is None and trigger.value > request.catalogue.smallest_window * request.max_trigger_ratio:
                    yield from request.model_gaps(trigger.when)
                continue
            if choice is None and request.is_for_other_vendors(trigger.when):
                continue
            whose = f"`{choice.spelling}`'s" if choice else "the largest known"
            share, is_past = trigger.value / window, trigger.value >= window
            advised = int(window * min(_ADVISED_RATIO, request.max_trigger_ratio))
            yield Fault(
                trigger.span or edit.span,
                f"The compaction trigger of {trigger.value:,} is {share:.0%} of {whose} window of {window:,}.",
                help=f"Compact at about {advised:,} tokens, which leaves room for a large turn.",
                cost=_NEVER_COMPACTS if is_past else _MAY_OVERFLOW,
                notes=(used_here(option, trigger.span), model_note(choice)),
                remedy=set_number(f"Compact at {advised:,} tokens", option, trigger.span, advised),
                severity=Severity.ERROR if is_past else None,
            )


def _smallest_window(request: Request, when: Guard) -> tuple[int, ModelChoice | None]:
    windows = [(model.context_window, choice) for choice, model in request.models(when).listed if model.context_window]
    return min(windows, key=lambda pair: pair[0], default=(request.catalogue.largest_window, None))
