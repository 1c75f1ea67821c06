"""LiteLLM: its `completion` calls, and the deployments of its proxy and router."""

import re

from compactlint.analysis.guards import ALWAYS, Guard, any_of
from compactlint.analysis.machine import Machine
from compactlint.analysis.marks import Kind
from compactlint.analysis.sequences import elements
from compactlint.analysis.values import (
    ABSENT,
    Entry,
    Item,
    Items,
    Known,
    Record,
    Unknown,
    Value,
    choose,
    listing,
    options,
    record,
    strings_in,
)
from compactlint.api.betas import header_in, merged
from compactlint.api.features import Feature
from compactlint.api.models import is_claude
from compactlint.api.request import Obstacle, Request
from compactlint.api.spelling import Spelling
from compactlint.clients.bedrock import converse_obstacle
from compactlint.clients.call import Call, combined, part
from compactlint.clients.edits import is_edit
from compactlint.clients.replies import Message, guarded, open_record
from compactlint.clients.tools import tools_of
from compactlint.fixes.intents import Remedy, ReplaceValue
from compactlint.flow.exchange import Exchange

LIBRARIES = ("litellm",)
_COMPLETION = re.compile(r"litellm(\.\S*Router\(\))?\.a?completion$")
_CONVERSE = re.compile(r"bedrock(_converse)?/(?!invoke/|mantle/)")
_SPELLING = Spelling(whole_reply="the message itself, or its `model_dump()`")


def adapt(call: Call) -> Value | None:
    if not _COMPLETION.match(call.callee.name):
        return None
    body = combined(call.arguments.span, call.options)
    for position, key in enumerate(("model", "messages")[: len(call.arguments.positional)]):
        body.entries[key] = Entry(call.arguments.get(position))
    return call.send(request_for(call, body), part(body, "messages"), _reply)


def request_for(call: Call, body: Record) -> Request:
    model = call.field(part(body, "model"))
    claude = any_of(name.when for name in model.constants() if is_claude(str(name.value)))
    ignored = []
    if config := body.entries.get("context_management"):
        value = choose((guard, _translate(option, claude)) for guard, option in options(config.value))
        body.entries["context_management"] = config._replace(value=value)
        ignored += _dropped_shape(config)
    field = call.field(body)
    if field.get("thinking").is_absent and field.get("reasoning_effort").may_be_set:
        body.entries["thinking"] = Entry(Unknown(None))
        field = call.field(body)
    request = Request(
        call.span,
        "LiteLLM",
        field,
        merged(header_in(field.get("extra_headers"), "extra_headers")),
        tools_of(field),
        _SPELLING,
    )
    request.ignored = ignored
    if model.strings() and not model.is_unknown and all(_CONVERSE.match(name) for name in model.strings()):
        request = _through_converse(call, request, body)
    for edit in request.edits_of(*Feature):
        request.betas = request.betas.adding(edit.feature.beta if edit.feature else "", edit.when)
    request.betas = request.betas.perhaps(Feature.ON_DEMAND.beta)  # added for a signed block
    return request


def _translate(config: Value, claude: Guard) -> Value:
    """What LiteLLM sends for `context_management`: OpenAI's list becomes a compaction edit, for a Claude model."""
    if isinstance(config, Record) and "edits" not in config.entries and not config.rest:
        return ABSENT
    if type(config) is not Items:
        return config
    edits = Items(config.span)
    for item in config.items:
        if isinstance(entry := item.value, Record) and "compaction" in strings_in(part(entry, "type")):
            edit = combined(entry.span, entry) if entry.span else Record(None)
            edit.span = None  # its keys are not where the user's are
            edit.entries["type"] = entry.entries["type"]._replace(value=Known(Feature.COMPACT.type, entry.span))
            if threshold := edit.entries.pop("compact_threshold", None):
                trigger = record(None, type=Known("input_tokens"))
                trigger.entries["value"] = threshold
                edit.entries["trigger"] = threshold._replace(value=trigger)
            edits.items.append(Item(item.guard & claude, edit))
    return record(None, edits=edits) if any(item.guard for item in edits.items) else ABSENT


def _dropped_shape(config: Entry) -> list[Obstacle]:
    found = []
    for _, value in options(config.value):
        is_bare_list = type(value) is Items and any(is_edit(item.value) for item in elements(value))
        is_bare_mapping = (
            isinstance(value, Record) and value.entries and "edits" not in value.entries and not value.rest
        )
        if config.key_span and (is_bare_list or is_bare_mapping):
            written = config.value_span
            wrap = (
                Remedy("Put the list under `edits`", (ReplaceValue(written, {"edits": written}),), True)
                if written
                else None
            )
            message = "LiteLLM drops a `context_management` that has no `edits` key, without a warning."
            found.append(
                Obstacle(
                    config.key_span, message, "Put the edits in a list under `edits`.", wrap if is_bare_list else None
                )
            )
    return found


def _through_converse(call: Call, request: Request, body: Record) -> Request:
    cleared = request.edits_of(Feature.CLEAR_TOOL_USES, Feature.CLEAR_THINKING)
    message = "LiteLLM sends `bedrock/` models through Converse, and drops the clearing edits on the way."
    ignored = [Obstacle(edit.span, message, "Use the `bedrock/invoke/` route.") for edit in cleared[:1]]
    kept = Items(None)
    kept.items = [Item(edit.when, edit.field.value) for edit in request.edits if edit not in cleared]
    if cleared:
        body.entries["context_management"] = body.entries["context_management"]._replace(value=record(None, edits=kept))
    converse = Request(request.span, "LiteLLM (Converse)", call.field(body), request.betas, request.tools, _SPELLING)
    converse.ignored = request.ignored + ignored
    if obstacle := converse_obstacle(converse):
        converse.unsupported = obstacle._replace(help="Use the `bedrock/invoke/` route.")
    return converse


def _reply(machine: Machine, exchange: Exchange) -> Value:
    message = Message(machine, exchange)
    extras = record(None, compaction_blocks=guarded((message.compacted, message.block)))
    turn = open_record("Message", role=Known("assistant"), content=message.text, provider_specific_fields=extras)
    choice = open_record(message=turn, delta=turn, finish_reason=exchange.part(Kind.STOP_REASON))
    response = open_record("ModelResponse", choices=listing(None, choice))
    response.items = [Item(ALWAYS, response, is_many=True)]
    return response
