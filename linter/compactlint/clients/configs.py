"""Makes a request of a config or a body when there is no known client to say how it is read."""

from collections.abc import Hashable

from msgspec import Struct
from msgspec.structs import replace

from compactlint.base.families import DATA, JAVASCRIPT
from compactlint.clients import ai_sdk, litellm, pydantic_ai
from compactlint.clients.bodies import carry, open_ended
from compactlint.clients.call import Call
from compactlint.clients.captured import is_captured, read_messages
from compactlint.clients.edits import CAMEL_KEY, CONFIG_KEYS, PREFIXED_KEY, WIRE_KEY, is_edit
from compactlint.clients.tools import tools_of
from compactlint.flow.blocks import entry
from compactlint.interp.guards import ALWAYS
from compactlint.interp.values import Container, Record, reachable, strings_in
from compactlint.model.betas import Betas, BetaSource, Slot, header_in, merged
from compactlint.model.fields import Field
from compactlint.model.request import Obstacle, Request
from compactlint.semantic import outline
from compactlint.spec.spelling import WIRE, Spelling

DEPLOYMENT_KEY = "litellm_params"
_BETA_LISTS = ("betas", "anthropic_beta")
_HEADERS = ("extra_headers", "headers", "default_headers")
_BODY_KEYS = ("body", "json", "extra_body")  # under which a body sits beside its headers


class Parent(Struct, frozen=True):
    """The mapping that holds a config, and the key that it is under."""

    holder: Container
    key: Hashable


def is_under(parent: Parent | None, *keys: str) -> bool:
    return parent is not None and parent.key in keys


def request_from_config(call: Call, body: Record, parent: Parent | None = None) -> Request:
    is_whole = is_captured(body) or (call.span.family is DATA and "messages" in body.entries)
    if not is_whole:
        open_ended(body)
    if is_under(parent, DEPLOYMENT_KEY):
        request = litellm.request_for(call, body)
    else:
        request = _plain_request(call, body, parent, is_whole=is_whole)
    request.is_sent = False
    if is_whole:
        read_messages(request)
    elif parent and _is_sample(request):
        request.never_grows = True
    return request


def _is_sample(request: Request) -> bool:
    """Whether a body in a table is one written-out message with no tools."""
    turns = request.body.get("messages").elements()
    is_one_message = len(turns) == 1 and not turns[0].is_many and bool(turns[0].get("content").strings())
    return is_one_message and request.body.get("tools").key is None


def _plain_request(call: Call, body: Record, parent: Parent | None, *, is_whole: bool) -> Request:
    is_for_framework = CAMEL_KEY in body.entries or PREFIXED_KEY in body.entries
    spelling, ignored = _respell(call, body, is_under_provider=is_under(parent, "anthropic"))
    if not is_whole:
        _drop_own_keys(body)
    field = call.field(body)
    # A framework adds betas of its own.
    betas = Betas(unresolved=field.when) if is_for_framework else _listed_betas(call, body, field, parent)
    client = "request body" if is_whole else "config"
    return Request(call.span, client, field, betas, tools_of(field), spelling, ignored=ignored)


def _respell(call: Call, body: Record, *, is_under_provider: bool) -> tuple[Spelling, list[Obstacle]]:
    """Turn a body into wire spelling. Gives the spelling that it had, and the keys that its framework ignores."""
    is_camel, is_prefixed = CAMEL_KEY in body.entries, PREFIXED_KEY in body.entries
    suggests_ai_sdk = _suggests_ai_sdk(call, body, is_under_provider=is_under_provider)
    for key in (CAMEL_KEY, PREFIXED_KEY):
        if key in body.entries:
            body.entries[WIRE_KEY] = body.entries.pop(key)
    spelling, ignored = WIRE, []
    if is_camel or (call.span.family is JAVASCRIPT and not _has_written_key(body)):
        ignored = ai_sdk.translate(call, body, accepts_snake_case=not (is_under_provider and is_camel))
        spelling = ai_sdk.SPELLING if suggests_ai_sdk or ignored else WIRE
    if "anthropic_thinking" in body.entries:
        carry(body, body, thinking="anthropic_thinking")
    return pydantic_ai.SPELLING if is_prefixed else spelling, ignored


def _has_written_key(body: Record) -> bool:
    """Whether the config's key is in the source, and was not supplied to make a body of a bare config."""
    config = body.entries.get(WIRE_KEY)
    return config is not None and config.key_span is not None


def _suggests_ai_sdk(call: Call, body: Record, *, is_under_provider: bool) -> bool:
    """The keys of the edits decide. Where they read the same in both spellings, the surroundings do."""
    held = reachable(*(entry(body, key) for key in CONFIG_KEYS))
    keys = {key for edit in held if isinstance(edit, Container) and is_edit(edit) for key in edit.entries}
    if not keys.isdisjoint(ai_sdk.WIRE_KEYS):
        return True
    return keys.isdisjoint(ai_sdk.WIRE_KEYS.values()) and (is_under_provider or _imports_ai_sdk(call))


def _imports_ai_sdk(call: Call) -> bool:
    module = call.machine.program.files.module(call.span.source.path) if call.family is JAVASCRIPT else None
    return module is not None and any(node.module.startswith("@ai-sdk/") for node in outline.imports(module).values())


def _drop_own_keys(body: Record) -> None:
    config = body.entries.get(WIRE_KEY)
    if config and isinstance(config.value, Record) and "edits" in config.value.entries:
        body.entries[WIRE_KEY] = replace(config, value=only_edits(config.value))


def only_edits(config: Container) -> Record:
    """An application's config may keep switches of its own beside `edits`."""
    trimmed = Record(config.span)
    trimmed.entries["edits"] = config.entries["edits"]
    return trimmed


def _listed_betas(call: Call, body: Record, field: Field, parent: Parent | None) -> Betas:
    """Betas travel in a header, so a body that lists none says nothing about them, unless it is Bedrock's."""
    is_bedrock = any(version.startswith("bedrock") for version in strings_in(entry(body, "anthropic_version")))
    written = next((source.span for source, _ in body.sources if source.span), None)
    slot = Slot(written, "anthropic_beta") if is_bedrock and written else None
    betas = merged(*_beta_sources(call, body, field, parent), slot=slot)
    is_open = any(rest.taints or rest.origin.parent for _, rest in body.rest)
    is_complete = bool(betas.sources) or (is_bedrock and not is_open)
    return betas if is_complete else betas.or_anything(ALWAYS)


def _beta_sources(call: Call, body: Record, field: Field, parent: Parent | None) -> list[BetaSource]:
    sources = [BetaSource(field.get(key), key) for key in _BETA_LISTS if key in body.entries]
    sources += [header_in(field.get(key), key) for key in _HEADERS if key in body.entries]
    if parent and parent.key in _BODY_KEYS:
        beside = parent.holder.entries
        sources += [header_in(call.field(beside[key].value), key) for key in _HEADERS if key in beside]
    return sources
