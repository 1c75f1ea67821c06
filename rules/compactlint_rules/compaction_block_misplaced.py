from collections.abc import Iterator

from compactlint.base.finding import Severity
from compactlint.base.rule import Fault, Unchecked, rule
from compactlint.model.request import Request
from compactlint_rules._common import COMPACTION, compaction_notes, reply_gaps, using


@rule("compaction-block-misplaced", Severity.ERROR, applies=using(*COMPACTION))
def check(request: Request) -> Iterator[Fault | Unchecked]:
    """The compaction block sits beside the messages that it should replace.

    ## What it finds

    An on-demand block that is appended to the history that it summarises, and a block of either kind that is followed
    by that whole history. A block with only newer messages or a kept tail behind it is right.

    ## Why it matters

    The API rejects an on-demand block that is not first. Old messages behind a block are read, and billed, as if they
    were new.

    ## Bad

    ```python
    import anthropic

    client = anthropic.Anthropic()


    def turn(messages):
        response = client.beta.messages.create(
            model="claude-opus-5-5",
            max_tokens=4096,
            messages=messages,
            betas=["compact-2026-09-04"],
            compaction={"type": "summarize"},
        )
        if response.stop_reason == "compaction":
            messages.append({"role": "assistant", "content": response.content})
    ```

    ## Good

    ```python
    import anthropic

    client = anthropic.Anthropic()


    def turn(messages):
        response = client.beta.messages.create(
            model="claude-opus-5-5",
            max_tokens=4096,
            messages=messages,
            betas=["compact-2026-09-04"],
            compaction={"type": "summarize"},
        )
        if response.stop_reason == "compaction":
            messages[:] = [{"role": "assistant", "content": response.content}]
    ```
    """
    yield from reply_gaps(request, request.handling.history_gap)
    for place in request.handling.misplacements:
        if place.is_ahead:
            side, cost = "ahead of", "The old messages are still sent and billed."
        else:
            side, cost = "after", "The API rejects the next request."
        yield Fault(
            place.span,
            f"The compaction block goes {side} the messages that it summarises.",
            help="Replace those messages with the block, which comes first.",
            cost=cost,
            notes=compaction_notes(*request.edits_of(*COMPACTION)),
        )
