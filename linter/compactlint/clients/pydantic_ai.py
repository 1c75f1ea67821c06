"""pydantic-ai: agents, their model settings, and the `AnthropicCompaction` capability."""

import re

from compactlint.analysis.machine import Machine
from compactlint.analysis.mappings import new_record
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
)
from compactlint.api.betas import Betas, BetaSource, Slot, header_in, merged
from compactlint.api.features import Feature
from compactlint.api.fields import Field
from compactlint.api.request import Obstacle, Request
from compactlint.api.spelling import Spelling
from compactlint.clients.call import Call, carry, combined, made_by, part
from compactlint.clients.edits import is_edit
from compactlint.clients.replies import Message, open_record, returning
from compactlint.clients.tools import tools_of
from compactlint.fixes.intents import Remedy, RenameKey
from compactlint.flow.exchange import Exchange

LIBRARIES = ("pydantic_ai",)
_AGENT = re.compile(r"pydantic_ai\.(agent\.)?Agent(\[\])?(?P<run>\(\)\.(run|run_sync|run_stream|iter))?$")
_SETTINGS = re.compile(r"pydantic_ai\.\S*ModelSettings$")
_REGISTERS_TOOL = re.compile(r"\.tool(_plain|set)?\b")
_KEYS = {"context_management": "anthropic_context_management", "betas": "anthropic_betas"}
SPELLING = Spelling(_KEYS, whole_reply="`result.all_messages()`")


def adapt(call: Call) -> Value | None:
    name = call.callee.name
    if not name.startswith("pydantic_ai"):
        return None
    if _SETTINGS.match(name):
        return call.arguments.keywords
    if call.method == "AnthropicCompaction":
        return _capability(call)
    if call.method == "ModelResponse":
        turn = new_record(call.machine, call.arguments.span, "ModelResponse")
        turn.entries.update(role=Entry(Known("assistant")), parts=Entry(call.arguments.get(0, "parts")))
        return turn
    return _send(call, is_run=bool(agent["run"])) if (agent := _AGENT.match(name)) else None


def _capability(call: Call) -> Value:
    """A compaction edit that the user never spells out."""
    edit = new_record(call.machine, call.arguments.span, "AnthropicCompaction")
    edit.entries["type"] = Entry(Known(Feature.COMPACT.type, call.span), call.span, call.span)
    carry(edit, call.options, instructions="instructions", pause_after_compaction="pause_after_compaction")
    trigger = record(None, type=Known("input_tokens"))
    carry(trigger, call.options, value="token_threshold")
    if threshold := trigger.entries.get("value"):
        edit.entries["trigger"] = threshold._replace(value=trigger)
    return edit


def _send(call: Call, *, is_run: bool) -> Value:
    made = next((link.arguments for link in call.callee.ancestry() if link.arguments), call.arguments)
    at_run = call.options if is_run else ABSENT
    model = (
        given if (given := part(at_run, "model")) is not ABSENT and type(given) is not Unknown else made.get(0, "model")
    )
    built = made_by(model, lambda name: name.endswith("Model()"))
    layers = [
        *(given.get(None, "settings") for _, _, given in built),
        made.get(None, "model_settings"),
        part(at_run, "model_settings"),
    ]
    settings = combined(call.span, *layers)
    body = Record(call.arguments.span)
    carry(body, settings, thinking="thinking")
    carry(body, settings, context_management="anthropic_context_management", thinking="anthropic_thinking")
    if "thinking" in settings.entries and "anthropic_thinking" not in settings.entries:
        body.entries["thinking"] = Entry(Unknown(None))
    body.entries["model"] = Entry(
        choose((when, given.get(0, "model_name")) for when, _, given in built) if built else model
    )
    capabilities = [item for source in (made.keywords, at_run) for item in elements(part(source, "capabilities"))]
    _add_edits(body, [item for item in capabilities if any(is_edit(one) for _, one in options(item.value))])
    is_extended = len(made.keywords.entries.keys() & {"toolsets", "builtin_tools", "output_type"}) or made.keywords.rest
    is_extended = (
        is_extended
        or any(not is_edit(item.value) for item in capabilities)
        or _REGISTERS_TOOL.search(made.span.source.text)
    )
    tools = listing(None, Unknown(None)) if is_extended or not is_run else Items(None)
    tools.items = [item._replace(is_many=True) for item in tools.items] + elements(made.get(None, "tools"))
    history = part(at_run, "message_history") if is_run else Unknown(None)
    body.entries.update(
        tools=Entry(tools), messages=Entry(listing(None, Record(None)) if history is ABSENT else history)
    )
    field, given = call.field(body), call.field(settings)
    request = Request(call.span, "pydantic-ai", field, Betas(), tools_of(field), SPELLING, is_sent=is_run)
    written = next(
        (layer.span for layer in layers if isinstance(layer, Record) and _KEYS["context_management"] in layer.entries),
        None,
    )
    request.betas = own_betas(request, given, written and Slot(written, _KEYS["betas"]))
    if part(made.keywords, "builtin_tools") is not ABSENT or any(not is_edit(item.value) for item in capabilities):
        request.betas = request.betas.perhaps(Feature.CLEAR_TOOL_USES.beta)  # the memory tool adds it
    if (plain := given.get("context_management")).is_set and plain.key:
        name = _KEYS["context_management"]
        rename = Remedy(f"Rename to `{name}`", (RenameKey(plain.key, name),), is_safe=True)
        message = "pydantic-ai ignores `context_management` without the `anthropic_` prefix."
        request.ignored.append(Obstacle(plain.key, message, f"Spell it `{name}`.", rename))
    models = tuple(link for _, link, _ in built)
    return call.send(
        request, history, _reply if is_run else None, through=models, stands_for=None if is_run else call.result()
    )


def _add_edits(body: Record, added: list[Item]) -> None:
    if added:
        edits = Items(None)
        edits.items = elements(part(body, "context_management", "edits")) + added
        written = body.entries.get("context_management", Entry(ABSENT))
        body.entries["context_management"] = written._replace(value=record(None, edits=edits))


def own_betas(request: Request, settings: Field, slot: Slot | None = None) -> Betas:
    """Any config adds the compaction beta, even one that only clears."""
    listed = BetaSource(settings.get(_KEYS["betas"]), _KEYS["betas"])
    betas = merged(listed, header_in(settings.get("extra_headers"), "extra_headers"), slot=slot)
    return betas.adding(Feature.COMPACT.beta, request.config.is_set).perhaps(Feature.ON_DEMAND.beta)


def _reply(machine: Machine, exchange: Exchange) -> Value:
    message = Message(machine, exchange)
    turns = listing(None, record(None, role=Known("assistant"), parts=message.content))
    everything = Items(None)
    everything.items = elements(exchange.history) + turns.items
    text, chunks = returning(message.text), returning(listing(None, message.text))
    return open_record(
        "AgentRunResult",
        output=message.text,
        get_output=text,
        stream_text=chunks,
        all_messages=returning(everything),
        new_messages=returning(turns),
    )
