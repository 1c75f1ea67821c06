"""Turns the AI SDK's settings into a body in wire spelling, and says which of them the provider drops."""

from compactlint.base.intents import Remedy, ReplaceValue
from compactlint.clients.ai_sdk.versions import major_version
from compactlint.clients.bodies import allow_for_thinking, as_messages, assign, carry, part
from compactlint.clients.call import Call
from compactlint.clients.edits import configures, is_edit
from compactlint.clients.obstacles import dropped, misspelt
from compactlint.interp.stdlib.copies import deep_copy
from compactlint.interp.values import ABSENT, Entry, Known, Record, Unknown, Value, containers, reachable, record
from compactlint.model.fields import Field
from compactlint.model.request import Obstacle, Request
from compactlint.spec.features import Feature
from compactlint.spec.spelling import Spelling, camel_case

SPELLING = Spelling(
    {"output_format": "output"},
    is_camel=True,
    whole_reply="`result.responseMessages` (`result.response.messages` in AI SDK 6)",
)
WIRE_KEYS = {camel_case(key): key for feature in Feature for key in feature.options if "_" in key}
CONFIG = "contextManagement"
_FIRST_WITH_ON_DEMAND = 4  # the major version of `@ai-sdk/anthropic`


def common_body(call: Call, settings: Record, model_id: Value) -> Record:
    """What every provider is given."""
    body = Record(call.arguments.span)
    carry(body, settings, model="model", tools="tools", messages="prompt")
    carry(body, settings, messages="messages")
    assign(body, model=model_id, messages=as_messages(part(body, "messages")))
    return body


def anthropic_options(settings: Record) -> Value:
    """The Anthropic provider's options, which may also sit under a provider's own name."""
    given = part(settings, "providerOptions")
    names = [name for held in containers(given) for name in held.entries if isinstance(name, str)]
    configured = (name for name in ("anthropic", *names) if any(map(configures, containers(part(given, name)))))
    return part(given, next(configured, "anthropic"))


def add_anthropic_options(call: Call, body: Record, settings: Record) -> list[Obstacle]:
    """Fill a body in as the Anthropic provider does, and return what it drops."""
    provider = anthropic_options(settings)
    carry(body, provider, context_management=CONFIG, compaction="compaction", thinking="thinking")
    carry(body, provider, thread="thread", mcp_servers="mcpServers")
    carry(body, settings, stop_sequences="stopSequences", tool_choice="toolChoice")
    carry(body, settings, output_format="schema" if call.method.endswith("Object") else "output")
    allow_for_thinking(body, settings, "reasoning")
    if call.field(part(body, "tool_choice")).equals("required"):
        assign(body, tool_choice=record(None, type=Known("any")))
    given = call.field(provider)
    return [
        *translate(call, body),
        *_snake_case(given, "context_management"),
        *_misplaced(call, settings, given),
        *_drop_on_demand_if_too_old(call, body, given),
    ]


def translate(call: Call, body: Record, *, accepts_snake_case: bool = False) -> list[Obstacle]:
    """Respell a body's edits as they reach the wire, and say which keys the provider drops."""
    if "context_management" not in body.entries:
        return []
    config = deep_copy(call.machine, part(body, "context_management"), call.span)
    assign(body, context_management=config)
    ignored = []
    for edit in [held for held in reachable(config) if isinstance(held, Record) and is_edit(held)]:
        if not accepts_snake_case:
            ignored += _drop_snake_case(edit)
        for key in [key for key in WIRE_KEYS if key in edit.entries]:
            edit.entries[WIRE_KEYS[key]] = edit.entries.pop(key)
    return ignored


def refused_values(request: Request) -> list[Obstacle]:
    """The provider's own schema knows only the string form of keeping all thinking."""
    keeps = [edit.option("keep") for edit in request.edits_of(Feature.CLEAR_THINKING)]
    message = 'The AI SDK throws on `keep: { type: "all" }`.'
    return [
        Obstacle(place, message, 'Write `keep: "all"`.', Remedy("Use the string", (ReplaceValue(place, "all"),), True))
        for keep in keeps
        if keep.get("type").equals("all") and (place := keep.written)
    ]


def _drop_snake_case(edit: Record) -> list[Obstacle]:
    ignored = []
    for key in WIRE_KEYS.values():
        if found := _snake_case(Field(edit), key):
            ignored += found
            edit.entries[key] = Entry(Unknown(None))  # so that it is not reported again as missing
    return ignored


def _snake_case(holder: Field, key: str) -> list[Obstacle]:
    return misspelt(holder, key, camel_case(key), f"The AI SDK drops `{key}` without a warning.")


def _misplaced(call: Call, settings: Record, provider: Field) -> list[Obstacle]:
    """A config that is written one or two levels too high."""
    holders = [settings, *containers(part(settings, "providerOptions"))] if provider.get(CONFIG).is_absent else []
    message = f"The AI SDK reads `{CONFIG}` only among a provider's options."
    return [
        obstacle
        for holder in filter(configures, holders)
        for obstacle in dropped(call.field(holder).get(CONFIG), message, "Move it into `providerOptions.anthropic`.")
    ]


def _drop_on_demand_if_too_old(call: Call, body: Record, provider: Field) -> list[Obstacle]:
    version = major_version(call, "@ai-sdk/anthropic") if provider.get("compaction").is_set else None
    if version is None or version >= _FIRST_WITH_ON_DEMAND:
        return []
    assign(body, compaction=ABSENT)
    message = f"Version {version} of `@ai-sdk/anthropic` has no `compaction` option, and drops it."
    return dropped(provider.get("compaction"), message, "Upgrade to `@ai-sdk/anthropic` 4.0.63 or later.")
