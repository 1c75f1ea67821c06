from collections.abc import Iterator

from compactlint.analysis.guards import any_of
from compactlint.api.features import Feature
from compactlint.api.request import Request, lacks
from compactlint.findings.finding import Severity
from compactlint.findings.rule import Fault, Note, rule


@rule("clear-thinking-without-thinking", Severity.ERROR, acceptance=True)
def check(request: Request) -> Iterator[Fault]:
    """Thinking is cleared on a request that does not think.

    ## What it finds

    A `clear_thinking_20251015` edit with `thinking` disabled, or left out on a model whose default is off. It is quiet
    when the model thinks by default or is unknown, and when the edit and `thinking` share a condition.

    ## Why it matters

    The API rejects the edit unless thinking is enabled or adaptive.

    ## Bad

    ```python
    import anthropic

    client = anthropic.Anthropic()


    def turn(messages):
        return client.beta.messages.create(
            model="claude-opus-4-8",
            max_tokens=4096,
            messages=messages,
            betas=["context-management-2025-06-27"],
            context_management={"edits": [{"type": "clear_thinking_20251015", "keep": "all"}]},
        )
    ```

    ## Good

    ```python
    import anthropic

    client = anthropic.Anthropic()


    def turn(messages):
        return client.beta.messages.create(
            model="claude-opus-4-8",
            max_tokens=4096,
            messages=messages,
            betas=["context-management-2025-06-27"],
            thinking={"type": "adaptive"},
            context_management={"edits": [{"type": "clear_thinking_20251015", "keep": "all"}]},
        )
    ```
    """
    thinking = request.body.get("thinking")
    disabled = thinking.get("type").equals("disabled")
    for edit in request.edits_of(Feature.CLEAR_THINKING):
        off = [choice for choice, model in request.models(edit.when).listed if model.thinking_default == "off"]
        cure = ~disabled & (thinking.may_be_set | ~any_of(choice.when for choice in off))
        is_lacking = lacks(edit.when, cure, within=request.when)
        if is_lacking or any(lacks(choice.when, cure) for choice in off):
            is_disabled = bool(disabled & edit.when) or not off
            why = (
                "`thinking` is disabled" if is_disabled else f"`{off[0].spelling}` does not think unless it is asked to"
            )
            yield Fault(
                edit.span,
                f"This edit needs thinking, but {why}.",
                help="Turn `thinking` on, or add the edit only when it is on.",
                cost="The API rejects the request.",
                notes=(
                    Note(thinking.span, "thinking is set here"),
                    Note(None if is_disabled else off[0].span, "the model"),
                ),
            )
