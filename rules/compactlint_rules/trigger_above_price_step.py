from collections.abc import Iterator

from compactlint.base.finding import Severity
from compactlint.base.rule import Fault, Unchecked, rule
from compactlint.model.request import Request
from compactlint.spec.features import Feature
from compactlint_rules._common import model_note, used_here, using


@rule("trigger-above-price-step", Severity.ADVICE, applies=using(Feature.COMPACT))
def check(request: Request) -> Iterator[Fault | Unchecked]:
    """Compaction starts only after the model's price has stepped up.

    ## What it finds

    A compaction trigger, or its default, above the prompt size at which the model's price rises.

    ## Why it matters

    Haiku 5.5 bills the whole request at five times the price once the prompt exceeds 100,000 tokens, cached ones
    included. The default trigger is 150,000.

    ## Bad

    ```python
    import anthropic

    client = anthropic.Anthropic()


    def turn(messages):
        return client.beta.messages.create(
            model="claude-haiku-5-5",
            max_tokens=4096,
            messages=messages,
            betas=["compact-2026-01-12"],
            context_management={"edits": [{"type": "compact_20260112"}]},
        )
    ```

    ## Good

    ```python
    import anthropic

    client = anthropic.Anthropic()
    COMPACT = {
        "type": "compact_20260112",
        "trigger": {"type": "input_tokens", "value": 90_000},
    }


    def turn(messages):
        return client.beta.messages.create(
            model="claude-haiku-5-5",
            max_tokens=4096,
            messages=messages,
            betas=["compact-2026-01-12"],
            context_management={"edits": [COMPACT]},
        )
    ```
    """
    for edit in request.edits_of(Feature.COMPACT):
        yield from (*edit.gaps("trigger"), *request.model_gaps(edit.when))
        for trigger in edit.counts("trigger"):
            for choice, model in request.models(trigger.when).listed:
                if (step := model.price_step) and trigger.value > step.tokens:
                    yield Fault(
                        trigger.span or edit.span,
                        f"Compaction starts at {trigger.value:,} tokens, "
                        f"but `{choice.spelling}` costs more past {step.tokens:,}.",
                        help=f"Compact at {step.tokens:,} tokens or fewer.",
                        cost=f"Every request in between costs {step.factor:g} times as much.",
                        notes=(used_here(edit.option("trigger").get("value"), trigger.span), model_note(choice)),
                    )
