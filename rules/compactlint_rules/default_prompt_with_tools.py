from collections.abc import Iterator

from compactlint.base.finding import Severity
from compactlint.base.rule import Fault, Note, rule
from compactlint.model.request import Request
from compactlint_rules._common import COMPACTION, TOOL_CALL_COST, using


@rule("default-prompt-with-tools", Severity.ADVICE, applies=using(*COMPACTION))
def check(request: Request) -> Iterator[Fault]:
    """Compaction runs with tools and the default prompt.

    ## What it finds

    Either kind of compaction, without `instructions`, on a request that is known to have tools.

    ## Why it matters

    The summariser now and then calls a tool instead of summarising, and that pass is billed. Custom instructions can
    forbid it, at a price: on the Fable and Mythos 5.1 and 5.2 models and on the 5.5 models, custom threshold
    instructions hide earlier thinking from the summariser.

    ## Bad

    ```python
    import anthropic

    client = anthropic.Anthropic()


    def turn(messages):
        return client.beta.messages.create(
            model="claude-opus-5-5",
            max_tokens=4096,
            messages=messages,
            tools=[{"type": "web_search_20250305", "name": "web_search"}],
            betas=["compact-2026-01-12"],
            context_management={"edits": [{"type": "compact_20260112"}]},
        )
    ```

    ## Good

    ```python
    import anthropic

    client = anthropic.Anthropic()
    PROMPT = "Summarize the work so far. Do not call any tools."


    def turn(messages):
        return client.beta.messages.create(
            model="claude-opus-5-5",
            max_tokens=4096,
            messages=messages,
            tools=[{"type": "web_search_20250305", "name": "web_search"}],
            betas=["compact-2026-01-12"],
            context_management={"edits": [{"type": "compact_20260112", "instructions": PROMPT}]},
        )
    ```
    """
    if not request.tools.is_any_known:
        return
    for edit in request.edits_of(*COMPACTION):
        if edit.option("instructions").is_absent and not edit.misspells("instructions"):
            yield Fault(
                edit.span,
                "Compaction uses the default prompt, which does not forbid tool calls.",
                help="Give `instructions` that ask for a summary, say what to keep, and forbid tool calls.",
                cost=TOOL_CALL_COST,
                notes=(Note(request.body.get("tools").span, "the tools are given here"),),
            )
