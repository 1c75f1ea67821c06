from collections.abc import Iterator

from compactlint.base.finding import Severity
from compactlint.base.rule import Fault, Note, Unchecked, rule
from compactlint.model.request import Request
from compactlint.spec.features import Feature
from compactlint_rules._common import reply_gaps, using


@rule("unhandled-compaction-pause", Severity.ERROR, applies=using(Feature.COMPACT))
def check(request: Request) -> Iterator[Fault | Unchecked]:
    """The request pauses after compaction, and nothing resumes it.

    ## What it finds

    `pause_after_compaction` is true, and nothing tests for the `compaction` stop reason or looks for the block. The
    tool runner resumes by itself.

    ## Why it matters

    A paused reply holds the summary and no answer. A loop that leaves on anything but `tool_use` stops in the middle of
    its task.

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
            context_management={"edits": [{"type": "compact_20260112", "pause_after_compaction": True}]},
        )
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
            betas=["compact-2026-01-12"],
            context_management={"edits": [{"type": "compact_20260112", "pause_after_compaction": True}]},
        )
        messages.append({"role": "assistant", "content": response.content})
        if response.stop_reason == "compaction":
            turn(messages)
    ```
    """
    for edit in () if request.is_runner else request.edits_of(Feature.COMPACT):
        yield from edit.gaps("pause_after_compaction")
        if not (pause := edit.option("pause_after_compaction")).equals(True):
            continue
        yield from reply_gaps(request, request.handling.pause_gap)
        if request.handling.ignores_pause:
            yield Fault(
                pause.entry or edit.span,
                "The request pauses after compaction, but the `compaction` stop reason is never checked.",
                help="On that stop reason, append the reply and send the request again; or do not pause.",
                cost="The turn that compacts ends with no answer.",
                notes=(Note(request.span, "its reply is taken for a finished answer"),),
            )
