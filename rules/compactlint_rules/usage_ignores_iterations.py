from collections.abc import Iterator

from compactlint.base.finding import Confidence, Severity
from compactlint.base.rule import Fault, Note, Unchecked, rule
from compactlint.model.request import Request
from compactlint_rules._common import COMPACTION, compaction_notes, reply_gaps, using


@rule("usage-ignores-iterations", Severity.WARNING, applies=using(*COMPACTION))
def check(request: Request) -> Iterator[Fault | Unchecked]:
    """Token usage is counted without the compaction pass.

    ## What it finds

    With compaction on, top-level token counts that are summed, priced, stored or returned while the compaction
    iteration's counts go nowhere. It is quiet when the counts are only printed or gauge the size of the context, and
    for frameworks that sum the iterations themselves.

    ## Why it matters

    The top-level counts leave the compaction pass out, though it is billed. In the API's own example they show 23,000
    input tokens of 203,000.

    ## Bad

    ```python
    import anthropic

    client = anthropic.Anthropic()


    def turn(messages, totals):
        response = client.beta.messages.create(
            model="claude-opus-5-5",
            max_tokens=4096,
            messages=messages,
            betas=["compact-2026-01-12"],
            context_management={"edits": [{"type": "compact_20260112"}]},
        )
        messages.append({"role": "assistant", "content": response.content})
        totals["input"] += response.usage.input_tokens
    ```

    ## Good

    ```python
    import anthropic

    client = anthropic.Anthropic()


    def turn(messages, totals):
        response = client.beta.messages.create(
            model="claude-opus-5-5",
            max_tokens=4096,
            messages=messages,
            betas=["compact-2026-01-12"],
            context_management={"edits": [{"type": "compact_20260112"}]},
        )
        messages.append({"role": "assistant", "content": response.content})
        for part in response.usage.iterations or [response.usage]:
            totals["input"] += part.input_tokens
    ```
    """
    yield from reply_gaps(request, request.handling.usage_gap)
    if (uncounted := request.handling.uncounted) is None:
        return
    culprit = "This condition on the iterations leaves" if uncounted.skipped_by else "These token counts leave"
    yield Fault(
        uncounted.skipped_by or uncounted.reads[0],
        f"{culprit} out the compaction pass.",
        help=f"Sum the entries of {request.spelling.passes}, those of type `compaction` included.",
        cost="Each compaction reads the whole conversation, and is billed but not counted.",
        notes=(
            *(Note(read, "a count is read here", is_at_fault=True) for read in uncounted.reads[:4]),
            Note(uncounted.use, "they are taken for the call's usage here", is_at_fault=True),
            *compaction_notes(*request.edits_of(*COMPACTION)),
        ),
        confidence=Confidence.HIGH if uncounted.is_traced else Confidence.MEDIUM,
    )
