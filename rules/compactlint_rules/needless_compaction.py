from collections.abc import Iterator

from compactlint.base.finding import Severity
from compactlint.base.rule import Fault, rule
from compactlint.model.request import Request
from compactlint.spec.features import Feature
from compactlint_rules._common import using


@rule("needless-compaction", Severity.ADVICE, applies=using(Feature.COMPACT))
def check(request: Request) -> Iterator[Fault]:
    """Compaction is turned on for a single turn without tools.

    ## What it finds

    A `compact_20260112` edit on a request with one message, no tools, and a history that never grows.

    ## Why it matters

    There is no conversation to shorten. If the one message is over the trigger, it is summarised before the model
    answers it.

    ## Bad

    ```python
    import anthropic

    client = anthropic.Anthropic()


    def turn(text):
        return client.beta.messages.create(
            model="claude-opus-5-5",
            max_tokens=4096,
            messages=[{"role": "user", "content": text}],
            betas=["compact-2026-01-12"],
            context_management={"edits": [{"type": "compact_20260112"}]},
        )
    ```

    ## Good

    ```python
    import anthropic

    client = anthropic.Anthropic()


    def turn(text):
        return client.beta.messages.create(
            model="claude-opus-5-5",
            max_tokens=4096,
            messages=[{"role": "user", "content": text}],
        )
    ```
    """
    if request.handling.is_single_turn and request.tools.is_empty:
        for edit in request.edits_of(Feature.COMPACT):
            message = "This request is a single turn without tools, so there is nothing to compact."
            cost = "A long input would be summarised before it is answered."
            yield Fault(edit.span, message, help="Remove the edit and its beta.", cost=cost)
