from collections.abc import Iterator

from compactlint.base.finding import Severity
from compactlint.base.intents import AppendText, Remedy
from compactlint.base.rule import Fault, Unchecked, rule
from compactlint.model.fields import Constant
from compactlint.model.request import Request
from compactlint.spec.phrasings import forbids_tools, no_tools_sentence
from compactlint_rules._common import (
    COMPACTION,
    TOOL_CALL_COST,
    custom_instructions,
    instruction_gaps,
    used_here,
    using,
)


@rule("instructions-allow-tools", Severity.WARNING, applies=using(*COMPACTION))
def check(request: Request) -> Iterator[Fault | Unchecked]:
    """Custom compaction instructions do not forbid tool calls.

    ## What it finds

    Instructions, for either kind of compaction, whose whole text is known and neither forbids tool calls nor asks for
    text only. Mentioning tools, as in "keep the tool results", forbids nothing. English, Chinese, Japanese, Korean,
    Spanish, Portuguese, French and German are understood.

    It is quiet when the request is known to have no tools, when part of the text is unknown, and when a prohibition is
    added to the text under a condition. The fix (unsafe) adds one sentence.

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
    yield from instruction_gaps(request, forbids_tools)
    texts = list(custom_instructions(request))
    for edit, text in texts:
        others = [str(other.value) for owner, other in texts if owner is edit]
        if _allows_tools(str(text.value), others) and not text.when.implies(request.tools.none_when):
            sentence = no_tools_sentence(str(text.value))
            yield Fault(
                text.span or edit.span,
                "These compaction instructions do not forbid tool calls.",
                help=f"End them with this sentence: {sentence}",
                cost=TOOL_CALL_COST,
                notes=(used_here(edit.option("instructions"), text.span),),
                remedy=_remedy(text, sentence),
            )


def _allows_tools(text: str, alternatives: list[str]) -> bool:
    """A prohibition that is added to the text on some paths counts."""
    return forbids_tools(text) is False and not any(_extends(one, text) and forbids_tools(one) for one in alternatives)


def _extends(longer: str, text: str) -> bool:
    """Whether one text is another with something put into it, at one place."""
    longer, text = longer.strip(), text.strip()
    shared = next((place for place, (a, b) in enumerate(zip(longer, text, strict=False)) if a != b), len(text))
    return longer.endswith(text[shared:])


def _remedy(text: Constant, sentence: str) -> Remedy | None:
    """None if the text ends in a piece from elsewhere, which other prompts may share."""
    if text.span and text.last_piece and text.span.covers(text.last_piece):
        return Remedy("Forbid tool calls", (AppendText(text.span, sentence),))
    return None
