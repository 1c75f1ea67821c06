"""Configs that no visible call sends: constants, body builders, config files and captured request bodies."""

from collections.abc import Iterator

from compactlint.analysis.guards import ALWAYS
from compactlint.analysis.values import (
    ABSENT,
    Arguments,
    Container,
    Entry,
    Items,
    Record,
    Unknown,
    Value,
    containers,
    listing,
    reachable,
    record,
    strings_in,
)
from compactlint.api.betas import Betas, BetaSource, Slot, header_in, merged
from compactlint.api.features import Feature, nearest
from compactlint.api.fields import Field
from compactlint.api.request import Request
from compactlint.api.spelling import WIRE
from compactlint.clients import ai_sdk, litellm, pydantic_ai
from compactlint.clients.bodies import carry, combined, open_ended, part
from compactlint.clients.call import Call
from compactlint.clients.captured import is_captured, read_messages
from compactlint.clients.edits import CONFIG_KEYS, configures, edit_spans, is_edit
from compactlint.clients.tools import tools_of
from compactlint.flow.blocks import entry
from compactlint.syntax.source import Span

_OPTIONS = [option for feature in Feature for option in feature.options]
_LISTS = ("betas", "anthropic_beta")
_HEADERS = ("extra_headers", "headers", "default_headers")


def send_unsent(call: Call, built: list[Container]) -> None:
    """Record a request for each config that no exchange accounts for. The largest whole that holds an edit speaks."""
    covered = {span for exchange in call.exchanges for span in exchange.covers}
    candidates = [made for made in built if made.entries or (type(made) is Items and made.items)]
    parents = {
        held: (made, key)
        for made in candidates
        for key, child in made.entries.items()
        for held in containers(child.value)
    }
    answers = {
        held
        for made in candidates
        if "applied_edits" in made.entries
        for held in reachable(entry(made, "applied_edits"))
    }
    covered |= edit_spans(*answers)
    models = {name for exchange in call.exchanges for name in exchange.request.body.get("model").strings()}
    for holder, body in _wholes(candidates[::-1], parents):
        spans = edit_spans(*(entry(holder, key) for key in CONFIG_KEYS), body if body is not holder else ABSENT)
        spans |= edit_spans(holder) if "compaction" in holder.entries else frozenset()
        span = _span_of(holder, spans)
        has_own_model = holder is body and not set(strings_in(entry(holder, "model"))) <= models
        if span is None or (spans and spans <= covered and not (has_own_model and _is_listed(holder, parents))):
            continue
        covered |= spans
        with call.machine.only(holder.born):
            if call.machine.when:
                here = Call(call.machine, call.callee, Arguments([holder], Record(span), span), call.exchanges)
                request = unsent_request(here, combined(span, body), parents.get(holder))
                here.send(request, part(body, "messages"))


def _wholes(
    built: list[Container], parents: dict[Container, tuple[Container, object]]
) -> Iterator[tuple[Container, Value]]:
    """Bodies, then bare configs, then lists of edits, then lone edits; each with the body that it amounts to."""
    for made in built:
        is_deployment = (
            made in parents and parents[made][1] == "litellm_params" and "context_management" in made.entries
        )
        if configures(made) or is_captured(made) or is_deployment:
            yield made, made
    for made in built:
        if any(is_edit(held) for held in reachable(entry(made, "edits"))):
            config = Record(made.span)
            config.entries["edits"] = made.entries["edits"]
            yield made, combined(made.span, made, record(None, context_management=config)) if made.span else config
    for made in built:
        edits = [held for item in made.items for held in containers(item.value)] if type(made) is Items else []
        if edits and all(_is_config(edit) or type(edit) is Unknown for edit in edits) and any(map(is_edit, edits)):
            yield made, record(None, context_management=record(None, edits=made))
    for made in built:
        if _is_config(made):
            yield made, record(None, context_management=record(None, edits=listing(None, made)))


def _is_listed(holder: Container, parents: dict[Container, tuple[Container, object]]) -> bool:
    """Whether a body is one of several profiles or deployments, which may share their edits."""
    return holder in parents or (holder.span is not None and holder.span.source.language.is_data)


def _is_config(value: Container) -> bool:
    """An edit with keys of the application's own, such as a label, only describes one."""
    return is_edit(value) and all(key == "type" or nearest(str(key), _OPTIONS) for key in value.entries)


def _span_of(holder: Container, edits: frozenset[Span]) -> Span | None:
    keys = [
        holder.entries[key].key_span
        for key in (*CONFIG_KEYS, "compaction", "edits", "messages")
        if key in holder.entries
    ]
    return next((key for key in keys if key), None) or min(edits, key=lambda span: span.start, default=None)


def unsent_request(call: Call, body: Record, parent: tuple[Container, object] | None = None) -> Request:
    is_whole = is_captured(body) or (call.span.source.language.is_data and "messages" in body.entries)
    if not is_whole:
        open_ended(body)
    if parent and parent[1] == "litellm_params":
        request = litellm.request_for(call, body)
    else:
        request = _plain_request(call, body, parent, is_whole=is_whole)
    request.is_sent = False
    if is_whole:
        read_messages(request)
    elif parent and _is_sample(request):
        request.only_counts = True
    return request


def _is_sample(request: Request) -> bool:
    """Whether a body in a table is one written-out message with no tools, whose context can never grow."""
    turns = request.body.get("messages").elements()
    is_one_message = len(turns) == 1 and not turns[0].is_many and bool(turns[0].get("content").strings())
    return is_one_message and request.body.get("tools").key is None


def _plain_request(call: Call, body: Record, parent: tuple[Container, object] | None, *, is_whole: bool) -> Request:
    keys = {
        key
        for held in reachable(*(entry(body, key) for key in CONFIG_KEYS))
        if isinstance(held, Container) and is_edit(held)
        for key in held.entries
    }
    is_camel_outside, under_provider = "contextManagement" in body.entries, bool(parent and parent[1] == "anthropic")
    is_prefixed = "anthropic_context_management" in body.entries
    for key in CONFIG_KEYS[1:]:
        if key in body.entries:
            body.entries["context_management"] = body.entries.pop(key)
    may_be_camel = call.span.source.language.is_script or is_camel_outside
    uses_camel = not keys.isdisjoint(ai_sdk.WIRE_KEYS) or (
        keys.isdisjoint(ai_sdk.WIRE_KEYS.values()) and (under_provider or "@ai-sdk/" in call.span.source.text)
    )
    is_wire_body = body.entries.get("context_management", Entry(ABSENT)).key_span is not None and not is_camel_outside
    ignored = []
    if may_be_camel and not is_wire_body:
        ignored = ai_sdk.translate(call, body, accepts_snake_case=not (under_provider and is_camel_outside))
    if not is_whole:
        _drop_own_keys(body)
    carry(body, body, thinking="anthropic_thinking") if "anthropic_thinking" in body.entries else None
    field = call.field(body)
    spelling = ai_sdk.SPELLING if may_be_camel and not is_wire_body and (uses_camel or ignored) else WIRE
    client = "request body" if is_whole else "config"
    request = Request(
        call.span, client, field, _listed_betas(call, body, field, parent), tools_of(field), spelling, ignored=ignored
    )
    if is_camel_outside or is_prefixed:
        request.betas = Betas(unresolved=field.when)  # the framework adds some
        request.spelling = pydantic_ai.SPELLING if is_prefixed else spelling
    return request


def _drop_own_keys(body: Record) -> None:
    """An application's config may keep switches of its own beside `edits`."""
    config = body.entries.get("context_management")
    if config and isinstance(config.value, Record) and "edits" in config.value.entries:
        trimmed = Record(config.value.span)
        trimmed.entries["edits"] = config.value.entries["edits"]
        body.entries["context_management"] = config._replace(value=trimmed)


def _listed_betas(call: Call, body: Record, field: Field, parent: tuple[Container, object] | None) -> Betas:
    """Betas travel in a header, so a body that lists none says nothing about them, unless it is Bedrock's."""
    sources = [BetaSource(field.get(key), key) for key in _LISTS if key in body.entries]
    sources += [header_in(field.get(key), key) for key in _HEADERS if key in body.entries]
    if parent and parent[1] in ("body", "json", "extra_body"):
        sources += [header_in(call.field(entry(parent[0], key)), key) for key in _HEADERS if key in parent[0].entries]
    is_bedrock = any(version.startswith("bedrock") for version in strings_in(entry(body, "anthropic_version")))
    written = next((source.span for source, _ in body.sources if source.span), None)
    betas = merged(*sources, slot=Slot(written, "anthropic_beta") if is_bedrock and written else None)
    is_open = any(rest.marks or rest.parent for _, rest in body.rest)
    return betas if (betas.sources or is_bedrock) and not (is_open and not betas.sources) else betas.or_anything(ALWAYS)
