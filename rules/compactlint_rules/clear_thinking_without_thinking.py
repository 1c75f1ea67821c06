from collections.abc import Iterator

from compactlint.base.finding import Severity
from compactlint.base.rule import Fault, Note, Unchecked, rule
from compactlint.interp.guards import any_of
from compactlint.model.request import Request, lacks
from compactlint.spec.features import Feature
from compactlint_rules._common import REJECTED, model_note, using


@rule("clear-thinking-without-thinking", Severity.ERROR, applies=using(Feature.CLEAR_THINKING), acceptance=True)
def check(request: Request) -> Iterator[Fault | Unchecked]:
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
        if thinking.under(edit.when).is_absent:
            yield from request.model_gaps(edit.when)
        yield from thinking.under(edit.when).get("type").gaps("`thinking`")
        off = [choice for choice, model in request.models(edit.when).listed if model.thinking_default == "off"]
        on_by_default = ~any_of(choice.when for choice in off)
        thinks = ~disabled & (thinking.may_be_set | on_by_default)
        if not lacks(edit.when, thinks, within=request.when) and not any(lacks(choice.when, thinks) for choice in off):
            continue
        culprit = off[0] if off and not disabled & edit.when else None
        why = f"`{culprit.spelling}` does not think unless it is asked to" if culprit else "`thinking` is disabled"
        yield Fault(
            edit.span,
            f"This edit needs thinking, but {why}.",
            help="Turn `thinking` on, or add the edit only when it is on.",
            cost=REJECTED,
            notes=(Note(thinking.span, "thinking is set here"), model_note(culprit)),
        )
