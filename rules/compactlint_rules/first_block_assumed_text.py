from collections.abc import Iterator

from compactlint.base.finding import Severity
from compactlint.base.intents import JoinText, Remedy
from compactlint.base.rule import Fault, Unchecked, rule
from compactlint.model.request import Request
from compactlint_rules._common import COMPACTION, compaction_notes, reply_gaps, using


@rule("first-block-assumed-text", Severity.ERROR, applies=using(*COMPACTION))
def check(request: Request) -> Iterator[Fault | Unchecked]:
    """The first content block is read as text while compaction is on.

    ## What it finds

    `content[0].text` on a reply that may begin with the compaction block, unless a test of the block's type guards the
    read. A cast is no test. The fix (unsafe) joins the text blocks.

    ## Why it matters

    On the turn that compacts, the first block is the summary and has no `text`. Python raises an `AttributeError`, and
    JavaScript reads `undefined`.

    ## Bad

    ```python
    import anthropic

    client = anthropic.Anthropic()


    def turn(messages):
        response = client.beta.messages.create(
            model="claude-opus-5-5",
            max_tokens=4096,
            messages=messages,
            betas=["compact-2026-01-12"],
            context_management={"edits": [{"type": "compact_20260112"}]},
        )
        messages.append({"role": "assistant", "content": response.content})
        print(response.content[0].text)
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
            betas=["compact-2026-01-12"],
            context_management={"edits": [{"type": "compact_20260112"}]},
        )
        messages.append({"role": "assistant", "content": response.content})
        print("".join(block.text for block in response.content if block.type == "text"))
    ```
    """
    yield from reply_gaps(request, request.handling.reply_gap)
    for read in request.handling.first_block_reads:
        yield Fault(
            read,
            "The first block is read as text, but it may be the compaction block.",
            help="Pick the blocks whose `type` is `text`.",
            cost="This fails on the turn that compacts, and so only in long conversations.",
            notes=compaction_notes(*request.edits_of(*COMPACTION)),
            remedy=Remedy("Join the text blocks", (JoinText(read),)),
            yields_to="compaction-block-dropped",
        )
