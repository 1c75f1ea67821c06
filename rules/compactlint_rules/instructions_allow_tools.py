from collections.abc import Iterator

from compactlint.api.features import Feature
from compactlint.api.phrasings import forbids_tools, no_tools_sentence
from compactlint.api.request import Request
from compactlint.findings.finding import Severity
from compactlint.findings.rule import Fault, Note, rule
from compactlint.fixes.intents import AppendText, Remedy


@rule("instructions-allow-tools", Severity.WARNING)
def check(request: Request) -> Iterator[Fault]:
    """Custom compaction instructions do not forbid tool calls.

    ## What it finds

    Instructions, for either kind of compaction, whose whole text is known and neither forbids tool calls nor asks for
    text only. Mentioning tools, as in "keep the tool results", forbids nothing. English, Chinese, Japanese, Korean,
    Spanish, Portuguese, French and German are understood.

    It is quiet when the request is known to have no tools, and when part of the text is unknown. The fix (unsafe) adds
    one sentence.

    ## Why it matters

    The summariser sees the request's tools, and may call one instead of writing the summary. That pass is billed, and
    yields nothing.

    ## Bad

    ```python
    COMPACT = {
        "type": "compact_20260112",
        "instructions": "Summarize the work so far, and keep every file path.",
    }
    ```

    ## Good

    ```python
    COMPACT = {
        "type": "compact_20260112",
        "instructions": "Summarize the work so far, and keep every file path. Do not call any tools.",
    }
    ```
    """
    if request.tools.is_empty:
        return
    for edit in request.edits_of(Feature.COMPACT, Feature.ON_DEMAND):
        instructions = edit.option("instructions")
        for text in instructions.constants():
            if isinstance(text.value, str) and text.value.strip() and forbids_tools(text.value) is False:
                sentence = no_tools_sentence(text.value)
                ending = text.span if text.span and text.last_piece and text.span.covers(text.last_piece) else None
                yield Fault(
                    text.span or edit.span,
                    "These compaction instructions do not forbid tool calls.",
                    help=f"End them with: {sentence}",
                    cost="The summariser may call a tool instead of summarising, and that pass is still billed.",
                    notes=(Note(instructions.span, "they are given here"),),
                    remedy=ending and Remedy("Forbid tool calls", (AppendText(ending, sentence),)),
                )
