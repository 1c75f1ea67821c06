from collections.abc import Iterator

from compactlint.base.finding import Severity
from compactlint.base.rule import Fault, Unchecked, rule
from compactlint.model.request import Request
from compactlint.spec.features import Feature
from compactlint_rules._common import COMPACTION, REJECTED, compaction_notes, listed, used_here, using


@rule("unsupported-model", Severity.ERROR, applies=using(*COMPACTION), acceptance=True)
def check(request: Request) -> Iterator[Fault | Unchecked]:
    """Compaction is asked of a model that lacks it.

    ## What it finds

    Either kind of compaction on a model that is known not to support it, which is any before the 4.6 generation. It is
    quiet when a test of the model keeps the edit away, or cannot be resolved.

    ## Why it matters

    The API rejects every such request, however short.

    ## Bad

    ```python
    import anthropic

    client = anthropic.Anthropic()


    def turn(messages):
        return client.beta.messages.create(
            model="claude-haiku-4-5",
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


    def turn(messages):
        return client.beta.messages.create(
            model="claude-sonnet-5-5",
            max_tokens=4096,
            messages=messages,
            betas=["compact-2026-01-12"],
            context_management={"edits": [{"type": "compact_20260112"}]},
        )
    ```
    """
    for edit in request.edits_of(*COMPACTION):
        yield from request.model_gaps(edit.when)
        is_threshold = edit.feature is Feature.COMPACT
        unable = [
            choice
            for choice, model in request.models(edit.when).listed
            if (model.threshold_compaction if is_threshold else model.on_demand_compaction) is False
            and choice.when.can_hold()
        ]
        if unable and edit.feature:
            names = listed(choice.spelling for choice in unable)
            yield Fault(
                unable[0].span or edit.span,
                f"{edit.feature.label.capitalize()} is not supported by {names}.",
                help="Use a model of the 4.6 generation or later, or compact only on those.",
                cost=REJECTED,
                notes=(*compaction_notes(edit), used_here(request.body.get("model"), unable[0].span)),
            )
