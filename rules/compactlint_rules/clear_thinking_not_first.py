from collections.abc import Iterator

from compactlint.base.finding import Severity
from compactlint.base.intents import MoveFirst, Prepend, Remedy
from compactlint.base.rule import Fault, Note, Unchecked, rule
from compactlint.base.source import Span
from compactlint.model.request import Request
from compactlint.spec.features import Feature
from compactlint_rules._common import REJECTED, used_here, using


@rule("clear-thinking-not-first", Severity.ERROR, applies=using(Feature.CLEAR_THINKING), acceptance=True)
def check(request: Request) -> Iterator[Fault | Unchecked]:
    """The thinking edit follows another edit.

    ## What it finds

    A `clear_thinking_20251015` edit that can come after any other edit. The fix (safe) moves it to the front of its
    list. Where a call appends it, the fix (unsafe) makes that call put it first.

    ## Why it matters

    The API rejects the request unless this edit is the first.

    ## Bad

    ```python
    CONTEXT = {"edits": [{"type": "compact_20260112"}, {"type": "clear_thinking_20251015", "keep": "all"}]}
    ```

    ## Good

    ```python
    CONTEXT = {"edits": [{"type": "clear_thinking_20251015", "keep": "all"}, {"type": "compact_20260112"}]}
    ```
    """
    if request.may_have_other_edits or any(edit.field.is_many for edit in request.edits):
        yield Unchecked("the order of the edits is only known at run time", request.config.span)
    ordered = [edit for edit in request.edits if edit.feature and not edit.field.is_many]
    for place, edit in enumerate(ordered):
        earlier = [
            other
            for other in ordered[:place]
            if other.feature is not edit.feature and (other.when & edit.when).can_hold()
        ]
        if edit.feature is Feature.CLEAR_THINKING and earlier:
            yield Fault(
                edit.span,
                f"`{edit.feature.type}` must be the first edit.",
                help="Put it at the front of `edits`.",
                cost=REJECTED,
                notes=(Note(earlier[0].span, "this edit comes before it"), used_here(edit.field, edit.span)),
                remedy=_remedy(edit.field.written or edit.field.literal, request.config.get("edits").literal),
            )


def _remedy(element: Span | None, edits: Span | None) -> Remedy | None:
    if element is None:
        return None
    if edits and edits.covers(element):
        return Remedy("Move the edit first", (MoveFirst(element),), is_safe=True)
    return Remedy("Add the edit at the front", (Prepend(element),))
