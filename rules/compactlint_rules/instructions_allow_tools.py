from collections.abc import Iterator

from compactlint.api.fields import Constant
from compactlint.api.phrasings import forbids_tools, no_tools_sentence
from compactlint.api.request import Request
from compactlint.findings.finding import Severity
from compactlint.findings.rule import Fault, rule
from compactlint.fixes.intents import AppendText, Remedy
from compactlint_rules._common import TOOL_CALL_COST, custom_instructions, used_here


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
    for edit, text in custom_instructions(request):
        if forbids_tools(str(text.value)) is False:
            sentence = no_tools_sentence(str(text.value))
            yield Fault(
                text.span or edit.span,
                "These compaction instructions do not forbid tool calls.",
                help=f"End them with this sentence: {sentence}",
                cost=TOOL_CALL_COST,
                notes=(used_here(edit.option("instructions"), text.span),),
                remedy=_remedy(text, sentence),
            )


def _remedy(text: Constant, sentence: str) -> Remedy | None:
    """None if the text ends in a piece from elsewhere, which other prompts may share."""
    if text.span and text.last_piece and text.span.covers(text.last_piece):
        return Remedy("Forbid tool calls", (AppendText(text.span, sentence),))
    return None
