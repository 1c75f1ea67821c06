from collections.abc import Iterator

from compactlint.api.features import Feature
from compactlint.api.request import Request
from compactlint.findings.finding import Severity
from compactlint.findings.rule import Fault, Note, rule
from compactlint.fixes.intents import MoveFirst, Remedy


@rule("clear-thinking-not-first", Severity.ERROR, acceptance=True)
def check(request: Request) -> Iterator[Fault]:
    """The thinking edit follows another edit.

    ## What it finds

    A `clear_thinking_20251015` edit that can come after any other edit. The fix (safe) moves it to the front of its
    list.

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
    for place, edit in enumerate(request.edits):
        if edit.feature is not Feature.CLEAR_THINKING or edit.field.is_many:
            continue
        others = [other for other in request.edits[:place] if other.feature and other.feature is not edit.feature]
        if earlier := next((other for other in others if other.when & edit.when and not other.field.is_many), None):
            element, sequence = edit.field.written, request.config.get("edits").literal
            can_move = element and sequence and sequence.covers(element)
            yield Fault(
                edit.span,
                f"`{edit.feature.type}` must be the first edit.",
                help="Put it at the front of `edits`.",
                cost="The API rejects the request.",
                notes=(Note(earlier.span, "this edit comes before it"), Note(element, "it is listed here")),
                remedy=Remedy("Move the edit first", (MoveFirst(element),), is_safe=True)
                if element and can_move
                else None,
            )
