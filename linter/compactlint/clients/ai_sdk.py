"""The Vercel AI SDK, versions 6 and 7, with its Anthropic, Vertex and Bedrock providers."""

import posixpath
import re

from compactlint.analysis.guards import ALWAYS, NEVER, Guard, any_of
from compactlint.analysis.imports import plain_data
from compactlint.analysis.library.records import deep_copy
from compactlint.analysis.values import (
    ABSENT,
    Entry,
    Known,
    Option,
    Record,
    Unknown,
    Value,
    choose,
    containers,
    listing,
    options,
    reachable,
    record,
    string_of,
)
from compactlint.api.betas import Betas, BetaSource, header_in, merged
from compactlint.api.features import Feature
from compactlint.api.fields import Field
from compactlint.api.models import is_claude
from compactlint.api.request import Obstacle, Request
from compactlint.api.spelling import Spelling, camel_case
from compactlint.clients.ai_sdk_replies import make_reply
from compactlint.clients.bedrock import converse_request
from compactlint.clients.call import Call, carry, combined, open_ended, options_of, part
from compactlint.clients.edits import configures, is_edit
from compactlint.clients.tools import tools_of
from compactlint.fixes.intents import Remedy, RenameKey
from compactlint.syntax.source import Span

LIBRARIES = ("ai",)
CLIENT = "Vercel AI SDK"
SPELLING = Spelling(is_camel=True, whole_reply="`result.responseMessages` (`result.response.messages` in AI SDK 6)")
WIRE_KEYS = {camel_case(key): key for feature in Feature for key in feature.options if "_" in key}
_FUNCTION = re.compile(r"ai\.(generate|stream)(Text|Object)$")
_AGENT = re.compile(r"ai\.\w*Agent(\(\)\.(generate|stream))?$")
_CONVERSE = re.compile(r"@ai-sdk/amazon-bedrock\.")
_OTHER_PROVIDERS = re.compile(r"@ai-sdk/(?!anthropic|amazon-bedrock|google-vertex/anthropic|gateway)")
_BEDROCK_KEYS = ("amazonBedrock", "bedrock")


def adapt(call: Call) -> Value | None:
    agent = _AGENT.match(call.callee.name)
    if not agent and not _FUNCTION.match(call.callee.name):
        return None
    earlier = [options_of(link.arguments) for link in call.callee.ancestry() if link.arguments]
    settings = combined(call.arguments.span, *earlier, call.options)
    is_agent_only = bool(agent and not agent[1])
    if is_agent_only:
        settings.entries["messages"] = Entry(Unknown(None))
    models, converse, other = _models(part(settings, "model"))
    stands_for = call.result() if is_agent_only else None
    if converse & call.machine.when:
        call.send(_converse(call, settings, models, converse), stands_for=stands_for)
    if not call.machine.when & ~converse:
        return stands_for or call.result()
    body, ignored = _body(call, settings, models)
    field = call.field(body, ~converse & ~other if call.machine.when & ~other else ~converse)
    request = Request(call.span, CLIENT, field, Betas(), tools_of(field), SPELLING, ignored=ignored)
    request.betas = own_betas(request, call.field(settings))
    is_last_step_only = _major(call, "ai") >= 7 and part(settings, "stopWhen") is not ABSENT
    reply = None if is_agent_only else make_reply(settings, call.arguments.span, is_last_step_only)
    return call.send(request, part(body, "messages"), reply, stands_for=stands_for)


def own_betas(request: Request, settings: Field) -> Betas:
    """The provider adds every beta that the options need."""
    listed = BetaSource(settings.get("providerOptions").get("anthropic").get("anthropicBeta"), "anthropicBeta")
    betas = merged(listed, header_in(settings.get("headers"), "headers"))
    betas = betas.adding(Feature.CLEAR_TOOL_USES.beta, request.config.is_set)
    for feature in (Feature.COMPACT, Feature.ON_DEMAND):
        betas = betas.adding(feature.beta, request.uses(feature))
    # Replaying a signed block adds its beta.
    return betas.adding(Feature.ON_DEMAND.beta, request.when) if _replays_signed(request) else betas


def _replays_signed(request: Request) -> bool:
    return any(
        isinstance(held, Record) and "signature" in held.entries
        for held in reachable(request.body.get("messages").value)
    )


def _models(model: Value) -> tuple[Value, Guard, Guard]:
    """The model's id; when it is served through Converse; and when by another company's provider."""
    ids: list[Option] = []
    converse = other = NEVER
    for guard, option in options(model):
        while type(option) is Unknown and option.name.endswith("wrapLanguageModel()") and option.arguments:
            option = part(option.arguments.get(0), "model")
        if type(option) is Unknown and option.arguments and option.name[0] != "?":
            is_converse = _CONVERSE.match(option.name) and "Anthropic" not in option.name
            converse |= guard if is_converse else NEVER
            other |= guard if _OTHER_PROVIDERS.match(option.name) else NEVER
            option = option.arguments.get(0)
        elif (name := string_of(option)) and "/" in name and not is_claude(name):
            other |= guard
        ids.append((guard, option))
    return choose(ids), converse, other


def _provider_options(settings: Record) -> Value:
    """The Anthropic provider's options, which may also sit under a provider's own name."""
    given = part(settings, "providerOptions")
    keys = [key for held in containers(given) for key in held.entries if isinstance(key, str)]
    named = [key for key in keys if any(configures(held) for held in containers(part(given, key)))]
    return part(given, "anthropic" if "anthropic" in named or not named else named[0])


def _body(call: Call, settings: Record, models: Value) -> tuple[Record, list[Obstacle]]:
    provider, body = _provider_options(settings), Record(call.arguments.span)
    carry(body, settings, tools="tools", messages="messages", stop_sequences="stopSequences", output_format="output")
    carry(body, provider, thinking="thinking", thread="thread", mcp_servers="mcpServers", compaction="compaction")
    carry(body, provider, context_management="contextManagement")
    body.entries["model"] = settings.entries.get("model", Entry(models))._replace(value=models)
    if call.method.endswith("Object"):
        carry(body, settings, output_format="schema")
    if "toolChoice" in settings.entries:
        choice = settings.entries["toolChoice"]
        is_forced = call.field(choice.value).equals("required")
        body.entries["tool_choice"] = choice._replace(
            value=record(None, type=Known("any")) if is_forced else choice.value
        )
    if "messages" not in body.entries and (prompt := part(settings, "prompt")) is not ABSENT:
        is_text = type(prompt) is not Unknown and not containers(prompt)
        body.entries["messages"] = Entry(listing(None, record(None, role=Known("user"))) if is_text else prompt)
    given = call.field(provider)
    ignored = translate(call, body)
    if (outer := given.get("context_management")).is_set and outer.key:
        ignored.append(_snake_case(outer.key, "context_management", given.get("contextManagement").is_absent))
    if (on_demand := given.get("compaction")).is_set and on_demand.key and 0 < _major(call, "@ai-sdk/anthropic") < 4:
        message = "This version of `@ai-sdk/anthropic` has no `compaction` option, and drops it."
        ignored.append(Obstacle(on_demand.key, message, "Upgrade to `@ai-sdk/anthropic` 4.0.63 or later."))
        del body.entries["compaction"]
    return body, ignored


def translate(call: Call, body: Record, *, accepts_snake_case: bool = False) -> list[Obstacle]:
    """Respell a body's edits as they reach the wire, and say which keys the provider drops."""
    if (config := body.entries.get("context_management")) is None:
        return []
    copy = deep_copy(call.machine, config.value, call.span)
    body.entries["context_management"] = config._replace(value=copy)
    ignored = []
    for edit in reachable(copy):
        if not isinstance(edit, Record) or not is_edit(edit):
            continue
        for camel, wire in WIRE_KEYS.items():
            snake = edit.entries.get(wire)
            if snake and snake.key_span and not accepts_snake_case:
                ignored.append(_snake_case(snake.key_span, wire, camel not in edit.entries))
                edit.entries[wire] = Entry(Unknown(None))
            if camel in edit.entries:
                edit.entries[wire] = edit.entries.pop(camel)
    return ignored


def _snake_case(key: Span, wire_key: str, can_rename: bool) -> Obstacle:
    name = camel_case(wire_key)
    remedy = Remedy(f"Rename to `{name}`", (RenameKey(key, name),), is_safe=True) if can_rename else None
    return Obstacle(key, f"The AI SDK drops `{wire_key}` without a warning.", f"Spell it `{name}`.", remedy)


def _converse(call: Call, settings: Record, models: Value, when: Guard) -> Request:
    provider = combined(call.span, *(part(settings, "providerOptions", key) for key in _BEDROCK_KEYS))
    body = combined(call.arguments.span, part(provider, "additionalModelRequestFields"))
    carry(body, provider, anthropic_beta="anthropicBeta", thinking="reasoningConfig")
    carry(body, settings, tools="tools", messages="messages")
    body.entries["model"] = Entry(models)
    with call.machine.only(when):
        request = converse_request(
            call, body if body.entries.keys() != {"model"} else open_ended(body), f"{CLIENT} (Converse)"
        )
        dropped = call.field(part(settings, "providerOptions", "anthropic"), ALWAYS).get("contextManagement")
    # Options that are shared with another provider are there for that one.
    is_only_route = call.machine.when.implies(when)
    if dropped.is_set and dropped.key and is_only_route and not any_of(edit.when for edit in request.edits):
        message = "The default Bedrock provider uses Converse, and ignores `anthropic.contextManagement`."
        help_text = "Use `bedrockAnthropic` from `@ai-sdk/amazon-bedrock/anthropic`."
        request.ignored.append(Obstacle(dropped.key, message, help_text))
    return request


def _major(call: Call, package: str) -> int:
    """The major version that the nearest manifest asks for; 0 if it does not tell."""
    program = call.machine.program
    for folder in program.imports.folders_up(posixpath.dirname(call.span.source.path)):
        path = f"{folder}/package.json"
        module = program.files.module(path) if program.files.is_file(path) else None
        manifest = plain_data(module.body[0]) if module and module.body else None
        for section in manifest.values() if isinstance(manifest, dict) else ():
            if isinstance(section, dict) and package in section:
                version = re.fullmatch(r"[\^~=]?(\d+)(\.[\w.*-]*)?", str(section[package]))
                return int(version[1]) if version else 0
    return 0
