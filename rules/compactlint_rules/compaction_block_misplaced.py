from collections.abc import Iterator

from compactlint.api.features import Feature
from compactlint.api.request import Request
from compactlint.findings.finding import Severity
from compactlint.findings.rule import Fault, Note, rule


@rule("compaction-block-misplaced", Severity.ERROR)
def check(request: Request) -> Iterator[Fault]:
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
    for place in request.handling.misplacements:
        yield Fault(
            place.span,
            f"The compaction block goes {'ahead of' if place.is_ahead else 'after'} the messages that it summarises.",
            help="Replace those messages with the block, which comes first.",
            cost="The old messages are still sent and billed."
            if place.is_ahead
            else "The API rejects the next request.",
            notes=tuple(
                Note(edit.span, "the summary is asked for here")
                for edit in request.edits_of(Feature.COMPACT, Feature.ON_DEMAND)
            ),
        )
