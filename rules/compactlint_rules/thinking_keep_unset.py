from collections.abc import Iterator

from compactlint.base.finding import Severity
from compactlint.base.intents import AddElement, Remedy, SetKey
from compactlint.base.rule import Fault, Note, Unchecked, rule
from compactlint.model.request import Edit, Request
from compactlint.spec.features import Feature
from compactlint.spec.models import tier_of
from compactlint.spec.spelling import sample

_TITLE = "Keep all thinking"
_COST = "The context, the cache and the bill differ from one model to the next."


@rule(
    "thinking-keep-unset",
    Severity.WARNING,
    applies=lambda request: request.thinking_on or request.uses(Feature.CLEAR_THINKING),
)
def check(request: Request) -> Iterator[Fault | Unchecked]:
    """How much earlier thinking is kept depends on which model runs.

    ## What it finds

    A `clear_thinking_20251015` edit without `keep`, when the model is unknown, chosen at run time, or one of several
    that differ in tier or in their default. Also a conversation with thinking on and no such edit, whose known models
    differ in their default. The models are those of one call, over all its callers and rounds.

    It is quiet for one fixed model. The fix (unsafe) sets `keep` to `"all"`, or adds such an edit to the request's own
    list.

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
    for edit in request.edits_of(Feature.CLEAR_THINKING):
        yield from edit.option("keep").gaps("`keep`")
        yield from _edit_without_keep(request, edit)
    if _relies_on_default(request):
        yield from _defaults_differ(request)


def _relies_on_default(request: Request) -> bool:
    may_have_edit = request.edits_of(Feature.CLEAR_THINKING) or request.may_have_other_edits
    return bool(request.thinking_on) and not may_have_edit and not request.handling.is_single_turn


def _edit_without_keep(request: Request, edit: Edit) -> Iterator[Fault]:
    if not edit.option("keep").is_absent or edit.misspells("keep"):
        return
    models = request.models(edit.when)
    repeats = [other.models(same.when) for other in request.repeats for same in other.edits if same.span == edit.span]
    tiers = {tier_of(choice.spelling) for sent in (models, *repeats) for choice in sent.known}
    retentions = {model.thinking_retention for sent in (models, *repeats) for _, model in sent.listed} - {None}
    if models.may_be_other or len(tiers) > 1 or len(retentions) > 1:
        why = "is not fixed" if models.may_be_other else "varies"
        place = edit.field.literal
        yield Fault(
            edit.span,
            f"This edit has no `keep`, whose default depends on the model, and the model {why}.",
            help=f"Say what to keep, such as {sample('keep', 'all', edit.span.source.language)}.",
            cost=_COST,
            notes=(Note(request.body.get("model").span, "the model is given here"),),
            remedy=Remedy(_TITLE, (SetKey(place, "keep", "all"),)) if place else None,
        )


def _defaults_differ(request: Request) -> Iterator[Fault]:
    sent = [one.models(one.thinking_on) for one in (*filter(_relies_on_default, request.repeats), request)]
    by_retention = {model.thinking_retention: choice for models in sent for choice, model in models.listed}
    if (keeps := by_retention.get("all")) and (drops := by_retention.get("last_turn")):
        yield Fault(
            request.body.get("thinking").span or request.span,
            f"`{keeps.spelling}` keeps all earlier thinking by default, and `{drops.spelling}` only the last turn's.",
            help=f"Add a `{Feature.CLEAR_THINKING.type}` edit with an explicit `keep`.",
            cost=_COST,
            notes=(Note(drops.span, "this model keeps the last turn"), Note(keeps.span, "this model keeps all")),
            remedy=_new_edit(request),
        )


def _new_edit(request: Request) -> Remedy | None:
    """The edit needs thinking and its beta, so it goes only into a list that no other request shares."""
    config, feature = request.config, Feature.CLEAR_THINKING
    edits = config.get("edits")
    is_accepted = edits.is_set.implies(request.thinking_on & request.betas.when_sent(feature.beta))
    if is_accepted and edits.literal and config.written and config.written.covers(edits.literal):
        return Remedy(_TITLE, (AddElement(edits.literal, {"type": feature.type, "keep": "all"}, first=True),))
    return None
