from collections.abc import Iterator

from compactlint.base.finding import Severity
from compactlint.base.rule import Fault, Unchecked, rule
from compactlint.model.request import Request
from compactlint.spec.phrasings import asks_for_summary
from compactlint_rules._common import COMPACTION, custom_instructions, instruction_gaps, used_here, using


@rule("instructions-lack-retention", Severity.WARNING, applies=using(*COMPACTION))
def check(request: Request) -> Iterator[Fault | Unchecked]:
    """Custom compaction instructions never ask for a summary.

    ## What it finds

    Instructions, wholly known, that neither ask for a summary nor say what to keep. It is quiet for a language that the
    phrasings lack.

    ## Why it matters

    Custom instructions replace the default prompt; they do not add to it. Whatever the model then writes is all that
    remains of the conversation.

    ## Bad

    ```python
    COMPACT = {
        "type": "compact_20260112",
        "instructions": "Do not call any tools.",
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
    yield from instruction_gaps(request, asks_for_summary)
    for edit, text in custom_instructions(request):
        if asks_for_summary(str(text.value)) is False:
            yield Fault(
                text.span or edit.span,
                "These instructions replace the default prompt, but never ask for a summary or say what to keep.",
                help="Ask for a summary, and list what it must keep.",
                cost="Whatever the model writes instead becomes all that it remembers.",
                notes=(used_here(edit.option("instructions"), text.span),),
            )
