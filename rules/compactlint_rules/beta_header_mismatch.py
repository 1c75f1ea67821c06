from collections.abc import Iterator

from compactlint.api.betas import HEADER, Betas
from compactlint.api.features import Feature, nearest
from compactlint.api.fields import Constant
from compactlint.api.request import Request, lacks
from compactlint.findings.finding import Severity
from compactlint.findings.rule import Fault, Note, rule
from compactlint.fixes.intents import AddElement, Data, Intent, Remedy, ReplaceValue, SetKey
from compactlint.syntax.source import Span


@rule("beta-header-mismatch", Severity.ERROR, acceptance=True, replaces=("beta-without-edit",))
def check(request: Request) -> Iterator[Fault]:
    """A feature's beta does not reach the wire.

    ## What it finds

    A beta that is absent, misspelt, the other feature's, passed to Python as a string instead of a list, or
    overwritten. In the official SDKs a request's own headers replace `betas`, which replaces the client's default
    headers. Tool clearing under only the compaction beta is a warning: it is undocumented, but has been seen to work.

    Sending both betas is correct. The rule is quiet when the client adds the beta itself, and when the headers or the
    client cannot be resolved. The fix (safe) adds or corrects the beta.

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
    missing = [
        (edit, edit.feature)
        for edit in request.edits_of(*Feature)
        if edit.feature and lacks(edit.when, betas.may_send(edit.feature.beta), within=request.when)
    ]
    if not missing:
        return
    names = list(dict.fromkeys(feature.beta for _, feature in missing))
    labels = " and ".join(dict.fromkeys(feature.label for _, feature in missing)).capitalize()
    listed = " and ".join(f"`{name}`" for name in names)
    span, reason, advice, intents = _diagnose(request, names, listed)
    is_tolerated = all(
        feature is Feature.CLEAR_TOOL_USES and edit.when.implies(betas.when_sent(Feature.COMPACT.beta))
        for edit, feature in missing
    )
    yield Fault(
        span,
        f"{labels} {'need' if ' and ' in labels else 'needs'} the beta {listed}, {reason}.",
        help=advice,
        cost="This has been seen to work, but is undocumented." if is_tolerated else "The API rejects the request.",
        notes=(
            *(Note(edit.span, f"{feature.label} is turned on here") for edit, feature in missing),
            *(Note(source.field.span, f"`{source.label}` is set here") for source in betas.sources),
            Note(request.span, "the request is sent here") if request.is_sent else Note(None, ""),
        ),
        remedy=Remedy(f"Send {listed}", intents, is_safe=True) if intents else None,
        severity=Severity.WARNING if is_tolerated else None,
    )


def _diagnose(request: Request, names: list[str], listed: str) -> tuple[Span, str, str, tuple[Intent, ...]]:
    """Where the fault lies, what it is, what to do, and how."""
    betas = request.betas
    for string in betas.garbled:
        written = next(source.field.written for source in betas.sources if source.needs_list)
        wrap = (ReplaceValue(written, [written]),) if written and [string.value] == names else ()
        return string.span or request.span, "but a string is sent letter by letter", "Pass a list of names.", wrap
    for beta, winner in betas.overwritten:
        if beta.value in names:
            span = winner.field.span or request.span
            return (
                span,
                f"but `{winner.label}` replaces the header that holds it",
                _add_to(betas, listed),
                _add(betas, names),
            )
    for beta in betas.sent:
        if beta.span and beta.value in names:
            return beta.span, "but it is not sent on every path that needs it", "Add the beta with the edit.", ()
    for beta in betas.sent:
        if beta.span and _is_misspelt(beta, names):
            respell = (ReplaceValue(beta.span, names[0]),) if beta.span.text[1:-1] == beta.value else ()
            return beta.span, f"but it is spelt `{beta.value}`", f"Write {listed}.", respell
    others = [f"`{name}`" for name in dict.fromkeys(beta.value for beta in betas.sent if beta.span)]
    reason = (
        f"but only {', '.join(others[:3])} {'is' if len(others) == 1 else 'are'} sent"
        if others
        else "which is not sent"
    )
    written = betas.sources[0].field if betas.sources else None
    span = (written.literal or written.span if written else None) or request.span
    return span, reason, _add_to(betas, listed), _add(betas, names)


def _is_misspelt(beta: Constant, names: list[str]) -> bool:
    is_real = any(beta.value == feature.beta for feature in Feature)
    return (
        len(names) == 1
        and not is_real
        and str(beta.value)[:7].lower() == names[0][:7]
        and bool(nearest(str(beta.value), names))
    )


def _add_to(betas: Betas, listed: str) -> str:
    written = [source.label for source in betas.sources if source.field.span]
    place = written[0] if written else betas.slot.key if betas.slot else HEADER
    return f"Add {listed} to `{place}`."


def _add(betas: Betas, names: list[str]) -> tuple[Intent, ...]:
    """Add to the source that wins. A new one is written only if there is none, since it would hide them."""
    sources = [source.field for source in betas.sources if source.field.span]
    if not sources:
        if (slot := betas.slot) is None:
            return ()
        header = ",".join(names)
        value: Data = {HEADER: header} if slot.is_header else header if slot.key == HEADER else list(names)
        return (SetKey(slot.container, slot.key, value),)
    if (literal := sources[0].literal) is None or not sources[0].when.implies(sources[0].is_set):
        return ()
    if sources[0].is_list:
        return tuple(AddElement(literal, name) for name in names)
    # A string may be a constant that is used elsewhere as one name.
    in_place = sources[0].strings() if literal == sources[0].written and literal.text[0] in "'\"" else []
    return tuple(ReplaceValue(literal, ",".join([text, *names])) for text in in_place)
