from collections.abc import Iterator

from compactlint.api.features import Feature
from compactlint.api.models import tier_of
from compactlint.api.request import Request
from compactlint.api.spelling import sample
from compactlint.findings.finding import Severity
from compactlint.findings.rule import Fault, Note, rule
from compactlint.fixes.intents import Remedy, SetKey

_COST = "The context, the cache and the bill differ from one model to the next."


@rule("thinking-keep-unset", Severity.WARNING)
def check(request: Request) -> Iterator[Fault]:
    """How much earlier thinking is kept depends on which model runs.

    ## What it finds

    A `clear_thinking_20251015` edit without `keep`, when the model is unknown, chosen at run time, or one of several
    that differ in tier or in their default. Also a conversation with thinking on and no such edit, whose known models
    differ in their default.

    It is quiet for one fixed model. The fix (unsafe) sets `keep` to `"all"`.

    ## Why it matters

    Some models keep all earlier thinking by default, and others only the last turn's. The same code then gives a
    different context, cache behaviour and bill on each.

    ## Bad

    ```python
    import anthropic

    client = anthropic.Anthropic()


    def turn(messages, model):
        return client.beta.messages.create(
            model=model,
            max_tokens=4096,
            messages=messages,
            betas=["context-management-2025-06-27"],
            thinking={"type": "adaptive"},
            context_management={"edits": [{"type": "clear_thinking_20251015"}]},
        )
    ```

    ## Good

    ```python
    import anthropic

    client = anthropic.Anthropic()


    def turn(messages, model):
        return client.beta.messages.create(
            model=model,
            max_tokens=4096,
            messages=messages,
            betas=["context-management-2025-06-27"],
            thinking={"type": "adaptive"},
            context_management={"edits": [{"type": "clear_thinking_20251015", "keep": "all"}]},
        )
    ```
    """
    edits = request.edits_of(Feature.CLEAR_THINKING)
    for edit in edits:
        models = request.models(edit.when)
        kinds = {(tier_of(one.spelling), one.facts and one.facts.thinking_retention) for one in models.known}
        tiers, retentions = {tier for tier, _ in kinds}, {retention for _, retention in kinds} - {None}
        varies = models.may_be_other or len(tiers) > 1 or len(retentions) > 1
        if varies and edit.option("keep").is_absent and not edit.misspells("keep"):
            why = "is not fixed" if models.may_be_other else "varies"
            place = edit.field.literal
            yield Fault(
                edit.span,
                f"This edit has no `keep`, whose default depends on the model, and the model {why}.",
                help=f"Say what to keep, such as {sample('keep', 'all', edit.span.source.language)}.",
                cost=_COST,
                notes=(Note(request.body.get("model").span, "the model is given here"),),
                remedy=place and Remedy("Keep all thinking", (SetKey(place, "keep", "all"),)),
            )
    if edits or request.may_have_other_edits or not request.thinking_on or request.handling.is_single_turn:
        return
    by_retention = {model.thinking_retention: choice for choice, model in request.models(request.thinking_on).listed}
    if (keeps := by_retention.get("all")) and (drops := by_retention.get("last_turn")):
        yield Fault(
            request.body.get("thinking").span or request.span,
            f"`{keeps.spelling}` keeps all earlier thinking by default, and `{drops.spelling}` only the last turn's.",
            help=f"Add a `{Feature.CLEAR_THINKING.type}` edit with an explicit `keep`.",
            cost=_COST,
            notes=(Note(drops.span, "this model keeps the last turn"), Note(keeps.span, "this model keeps all")),
        )
