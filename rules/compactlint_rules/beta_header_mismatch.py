from collections.abc import Iterator

from msgspec import Struct

from compactlint.base import wording
from compactlint.base.finding import Severity
from compactlint.base.intents import AddElement, Data, Intent, Remedy, ReplaceName, ReplaceValue, SetKey
from compactlint.base.rule import Fault, Note, Unchecked, rule
from compactlint.base.source import Span
from compactlint.model.betas import HEADER, Betas, Slot
from compactlint.model.fields import Field
from compactlint.model.request import Request
from compactlint.spec.features import Feature, is_misspelling
from compactlint_rules._common import REJECTED, listed, using


class _Diagnosis(Struct, frozen=True):
    span: Span
    reason: str
    advice: str
    intents: tuple[Intent, ...] = ()
    is_safe: bool = True


@rule("beta-header-mismatch", Severity.ERROR, applies=using(*Feature), acceptance=True, replaces=("beta-without-edit",))
def check(request: Request) -> Iterator[Fault | Unchecked]:
    """A feature's beta does not reach the wire.

    ## What it finds

    A beta that is absent, misspelt, the other feature's, passed to Python as a string instead of a list, or
    overwritten. In the official SDKs a request's own headers replace `betas`, which replaces the client's default
    headers. Tool clearing under only the compaction beta is a warning: it is undocumented, but has been seen to work.

    Sending both betas is correct. The rule is quiet when the client adds the beta itself, and when the headers or the
    client cannot be resolved. The fix adds the beta, or corrects its spelling, and never removes another. It is
    unsafe where it changes a header that hides another source.

    ## Why it matters

    The API rejects the request with a 400 that seldom names the header. If the edit is conditional, that first happens
    in production.

    ## Bad

    ```python
    import anthropic

    client = anthropic.Anthropic()


    def turn(messages):
        return client.beta.messages.create(
            model="claude-opus-5-5",
            max_tokens=4096,
            messages=messages,
            betas=["context-management-2025-06-27"],
            context_management={"edits": [{"type": "compact_20260112"}]},
        )
    ```

    ## Good

    ```python
    import anthropic

    client = anthropic.Anthropic()


    def turn(messages):
        return client.beta.messages.create(
            model="claude-opus-5-5",
            max_tokens=4096,
            messages=messages,
            betas=["compact-2026-01-12"],
            context_management={"edits": [{"type": "compact_20260112"}]},
        )
    ```
    """
    betas = request.betas
    missing = request.lacking_betas(betas.may_send)
    if not missing:
        yield from request.beta_gaps()
        return
    features = list(dict.fromkeys(feature for _, feature in missing))
    names = list(dict.fromkeys(feature.beta for feature in features))
    subject = wording.listed([feature.label for feature in features], len(features)).capitalize()
    need = f"{'needs' if len(features) == 1 else 'need'} the {'beta' if len(names) == 1 else 'betas'} {listed(names)}"
    with_compaction = betas.when_sent(Feature.COMPACT.beta)
    is_tolerated = features == [Feature.CLEAR_TOOL_USES] and all(e.when.implies(with_compaction) for e, _ in missing)
    found = _lost(request, names) or _miswritten(betas, names) or _absent(request, names)
    yield Fault(
        found.span,
        f"{subject} {need}, {found.reason}.",
        help=found.advice,
        cost="This has been seen to work, but is undocumented." if is_tolerated else REJECTED,
        notes=(
            *(Note(edit.span, f"{feature.label} is turned on here") for edit, feature in missing),
            *(Note(source.field.span, f"`{source.label}` is set here") for source in betas.sources),
            Note(request.span if request.is_sent else None, "the request is sent here"),
        ),
        remedy=Remedy(f"Send {listed(names)}", found.intents, found.is_safe) if found.intents else None,
        severity=Severity.WARNING if is_tolerated else None,
    )


def _lost(request: Request, names: list[str]) -> _Diagnosis | None:
    """The client garbles or overwrites what is written."""
    betas = request.betas
    for string in betas.garbled:
        written = next(source.field.written for source in betas.sources if source.needs_list)
        wrap = (ReplaceValue(written, [written]),) if written and [string.value] == names else ()
        reason = "but a string is sent letter by letter"
        return _Diagnosis(string.span or request.span, reason, "Pass a list of names.", wrap)
    for beta, winner in betas.overwritten:
        if beta.value in names:
            return _Diagnosis(
                winner.field.span or request.span,
                f"but `{winner.label}` replaces the header that holds {_referring_to(beta.value, names)}",
                _advice(betas, names),
                _add(betas, names),
                is_safe=bool(winner.field.is_list),  # a header could as well be folded into the list that it hides
            )
    return None


def _miswritten(betas: Betas, names: list[str]) -> _Diagnosis | None:
    written = [(beta.span, str(beta.value)) for beta in betas.sent if beta.span]
    for span, name in written:
        if name in names:
            reason = f"but {_referring_to(name, names)} is not sent on every path that needs it"
            return _Diagnosis(span, reason, "Add the beta wherever the edit is added.")
    for span, name in written:
        if len(names) == 1 and is_misspelling(name, names[0]):
            respell = ReplaceName(span, name, names[0])
            return _Diagnosis(span, f"but it is spelt `{name}`", f"Write {listed(names)}.", (respell,))
    return None


def _absent(request: Request, names: list[str]) -> _Diagnosis:
    betas = request.betas
    others = list(dict.fromkeys(beta.value for beta in betas.sent if beta.span))
    if others:
        reason = f"but only {listed(others)} {'is' if len(others) == 1 else 'are'} sent"
    else:
        reason = "but it is not sent" if len(names) == 1 else "but they are not sent"
    source = betas.sources[0].field if betas.sources else Field()
    span = source.literal or source.span or request.span
    if request.idle_betas:
        advice = f"Send {listed(names)}. Nothing here uses `{Feature.COMPACT.beta}`."
        # Nothing says whether the API takes both compaction betas at once.
        return _Diagnosis(span, reason, advice, _add(betas, names), is_safe=Feature.ON_DEMAND.beta not in names)
    return _Diagnosis(span, reason, _advice(betas, names), _add(betas, names))


def _referring_to(name: object, names: list[str]) -> str:
    return "it" if len(names) == 1 else f"`{name}`"


def _advice(betas: Betas, names: list[str]) -> str:
    new_key = betas.slot.key if betas.slot else HEADER
    place = next((source.label for source in betas.sources if source.field.span), new_key)
    return f"Add {listed(names)} to `{place}`."


def _add(betas: Betas, names: list[str]) -> tuple[Intent, ...]:
    """Add to the source that wins. A new one is written only if there is none, since it would hide them."""
    source = next((source.field for source in betas.sources if source.field.span), None)
    if source is None:
        return (SetKey(betas.slot.container, betas.slot.key, _new_source(betas.slot, names)),) if betas.slot else ()
    if source.literal is None or not source.when.implies(source.is_set):
        return ()
    if source.is_list:
        return tuple(AddElement(source.literal, name) for name in names)
    if source.literal != source.written:
        return ()  # a constant may be used elsewhere as one name
    return tuple(ReplaceName(source.literal, text, ",".join([text, *names])) for text in source.strings())


def _new_source(slot: Slot, names: list[str]) -> Data:
    header = ",".join(names)
    if slot.is_header:
        return {HEADER: header}
    return header if slot.key == HEADER else [*names]
