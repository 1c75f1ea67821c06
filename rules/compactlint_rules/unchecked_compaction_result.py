from collections.abc import Iterator

from compactlint.base.finding import Severity
from compactlint.base.rule import Fault, Unchecked, rule
from compactlint.model.request import Request
from compactlint_rules._common import COMPACTION, compaction_notes, reply_gaps, using


@rule("unchecked-compaction-result", Severity.ERROR, applies=using(*COMPACTION))
def check(request: Request) -> Iterator[Fault | Unchecked]:
    """The history is cut with no check that a summary came back.

    ## What it finds

    History that is replaced by an on-demand result, or cut at a threshold block, without a test of the stop reason or
    of the block's content. In a captured body, a history that starts with a null block.

    ## Why it matters

    A failed summary is still an HTTP 200, with empty content or a null block. Swapping that in wipes the conversation.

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
        messages[:] = [{"role": "assistant", "content": response.content}]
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
    wanted = "that the stop reason is `compaction`" if request.on_demand else "that the block's `content` is not null"
    for cut in request.handling.unchecked_cuts:
        yield Fault(
            cut,
            "The history is cut here with no check that a summary came back.",
            help=f"First check {wanted}, and keep the old messages otherwise.",
            cost="One failed summary wipes the conversation.",
            notes=compaction_notes(*request.edits_of(*COMPACTION)),
        )
