"""pydantic-ai: agents, their model settings, and the `AnthropicCompaction` capability."""

import re

from msgspec import Struct

from compactlint.clients.anthropic_sdk import default_headers
from compactlint.clients.bedrock import converse_request
from compactlint.clients.beta_sources import add_memory_beta, beta_header, beta_list, slot_in_mapping
from compactlint.clients.bodies import (
    allow_for_thinking,
    assign,
    carry,
    combined,
    has_any,
    list_of,
    part,
    single_turn,
    token_trigger,
)
from compactlint.clients.call import Call
from compactlint.clients.edits import configures, is_edit
from compactlint.clients.obstacles import misspelt
from compactlint.clients.origins import Step, maker_of, makers_of
from compactlint.clients.replies import Message, open_record, returning
from compactlint.clients.tools import function_name
from compactlint.flow.blocks import blocks_in
from compactlint.flow.exchange import Exchange
from compactlint.interp.guards import ALWAYS
from compactlint.interp.machine import Machine
from compactlint.interp.mappings import new_record
from compactlint.interp.sequences import elements
from compactlint.interp.values import (
    ABSENT,
    Entry,
    Item,
    Known,
    Record,
    Unknown,
    Value,
    choose,
    containers,
    listing,
    options,
    record,
)
from compactlint.model.betas import BetaSource, merged
from compactlint.model.request import Request
from compactlint.semantic import outline
from compactlint.spec.features import Feature
from compactlint.spec.spelling import Spelling
from compactlint.syntax import ir
from compactlint.syntax.navigation import path_to
from compactlint.syntax.words import occurrences

LIBRARIES = ("pydantic_ai",)
_AGENT = re.compile(r"pydantic_ai\.(agent\.)?Agent(\[\])?")
_MODEL = re.compile(r"pydantic_ai\.models\.(?!fallback)\S*Model")
_PROVIDER = re.compile(r"pydantic_ai\.providers\.\S*Provider")
_SETTINGS = re.compile(r"pydantic_ai\.\S*ModelSettings")
_TOOL_FREE = re.compile(r"pydantic_ai\.\S*(Compaction\w*|Thinking|Instrumentation)")
_RUNS = ("run", "run_sync", "run_stream", "run_stream_sync", "iter")
_TOOL_DECORATORS = ("tool", "tool_plain")
_CONFIG, _BETAS = "anthropic_context_management", "anthropic_betas"
_CONVERSE_FIELDS = "bedrock_additional_model_requests_fields"
SPELLING = Spelling({"context_management": _CONFIG, "betas": _BETAS}, whole_reply="`result.all_messages()`")


class _Run(Struct, frozen=True):
    """An agent, with the options of one of its runs. An agent that is only being made has none."""

    agent: Step
    options: Value = ABSENT

    @property
    def model(self) -> Value:
        given = part(self.options, "model")
        is_left_open = given is ABSENT or (type(given) is Unknown and not given.origin.arguments)
        return self.agent.arguments.get(0, "model") if is_left_open else given

    @property
    def model_objects(self) -> list[Step]:
        return [step for _, step in makers_of(self.model, _MODEL)]

    @property
    def layers(self) -> list[Value]:
        """The settings, later ones replacing earlier ones."""
        own = [part(model.options, "settings") for model in self.model_objects]
        return [*own, part(self.agent.options, "model_settings"), part(self.options, "model_settings")]

    def listed(self, *keys: str) -> list[Item]:
        """The elements of options to which both the agent and the run contribute."""
        return [
            item for key in keys for given in (self.agent.options, self.options) for item in elements(part(given, key))
        ]

    @property
    def extensions(self) -> list[Value]:
        """The capabilities and built-in tools, other than those that are known to add no tool."""
        items = self.listed("capabilities", "builtin_tools")
        given = [option for item in items for _, option in options(item.value)]
        return [one for one in given if not is_edit(one) and not maker_of(one, _TOOL_FREE)]


def adapt(call: Call) -> Value | None:
    name = call.callee.name
    if not name.startswith("pydantic_ai."):
        return None
    if _SETTINGS.fullmatch(name):
        return call.arguments.keywords
    if _MODEL.fullmatch(name) or _PROVIDER.fullmatch(name):
        return call.result()
    if call.method == "AnthropicCompaction":
        return _capability(call)
    if call.method == "ModelResponse":
        return _turn(call)
    if _AGENT.fullmatch(name):
        return _make_agent(call)
    if call.method in _RUNS and (agent := maker_of(call.callee, _AGENT)):
        return _run(call, _Run(agent, call.options))
    return None


def _capability(call: Call) -> Value:
    """A compaction edit that the user never spells out."""
    edit = new_record(call.machine, call.arguments.span, "AnthropicCompaction")
    edit.entries["type"] = Entry(Known(Feature.COMPACT.type, call.span), call.span, call.span)
    carry(edit, call.options, instructions="instructions", pause_after_compaction="pause_after_compaction")
    carry(edit, call.options, trigger="token_threshold")
    if threshold := edit.entries.get("trigger"):
        edit.entries["trigger"] = token_trigger(threshold)
    return edit


def _turn(call: Call) -> Value:
    turn = new_record(call.machine, call.arguments.span, "ModelResponse")
    assign(turn, role=Known("assistant"), parts=call.arguments.get(0, "parts"))
    return turn


def _make_agent(call: Call) -> Value:
    run = _Run(call.step())
    request = _request(call, run, Unknown(None))
    request.is_sent = False
    return call.send(request, through=_used_by(run), stands_for=run.agent.result)


def _run(call: Call, run: _Run) -> Value:
    history = part(run.options, "message_history")
    return call.send(_request(call, run, history), history, _reply, through=_used_by(run))


def _used_by(run: _Run) -> tuple[Unknown, ...]:
    return tuple(model.result for model in run.model_objects)


def _request(call: Call, run: _Run, history: Value) -> Request:
    settings = combined(call.span, *run.layers)
    body = record(None, model=_model_id(run.model), tools=_tools(call, run))
    assign(body, messages=single_turn() if history is ABSENT else history)
    if fields := settings.entries.get(_CONVERSE_FIELDS):
        body = combined(call.arguments.span, body, fields.value)
        advice = "Use an `AnthropicModel` whose provider has an `AsyncAnthropicBedrock` client."
        return converse_request(call, "pydantic-ai (Converse)", body, fields.value, advice)
    carry(body, settings, context_management=_CONFIG, thinking="anthropic_thinking")
    allow_for_thinking(body, settings, "thinking")
    if not all(is_edit(item.value) for item in run.listed("capabilities")):
        body.entries.setdefault("thinking", Entry(Unknown(None)))  # another capability may turn it on
    _add_edits(call, body, run)
    request = call.request("pydantic-ai", combined(call.arguments.span, body, part(settings, "extra_body")), SPELLING)
    _add_betas(call, request, run, settings)
    if configures(settings):
        message = "pydantic-ai ignores `context_management` without the `anthropic_` prefix."
        request.ignored = misspelt(call.field(settings), "context_management", _CONFIG, message)
    return request


def _model_id(model: Value) -> Value:
    def id_of(option: Value) -> Value:
        made = maker_of(option, _MODEL)
        return made.arguments.get(0, "model_name") if made else option

    return choose((when, id_of(option)) for when, option in options(model))


def _add_edits(call: Call, body: Record, run: _Run) -> None:
    """A capability appends its edit. Without any config, a block in the history brings a default one."""
    capabilities = [option for item in run.listed("capabilities") for option in options(item.value, item.guard)]
    added = [Item(when, capability) for when, capability in capabilities if is_edit(capability)]
    if not added and "context_management" not in body.entries and blocks_in(part(body, "messages")):
        added = [Item(ALWAYS, record(None, type=Known(Feature.COMPACT.type, call.span)))]
    if added:
        edits = list_of([*elements(part(body, "context_management", "edits")), *added])
        assign(body, context_management=record(None, edits=edits))


def _add_betas(call: Call, request: Request, run: _Run, settings: Record) -> None:
    """All sources are merged. Any config adds the compaction beta, even one that only clears."""
    given = call.field(settings)
    holder = next((layer for layer in reversed(run.layers) if has_any(layer, _CONFIG)), ABSENT)
    betas = merged(
        beta_list(given, _BETAS, needs_list=False),
        beta_header(given, "extra_headers"),
        *_client_headers(call, request, run),
        slot=slot_in_mapping(call.field(holder), _BETAS),
    )
    request.betas = betas.adding(Feature.COMPACT.beta, request.config.is_set).perhaps(Feature.ON_DEMAND.beta)
    names = [name for extension in run.extensions for name in _classes_in(extension)]
    add_memory_beta(
        request,
        is_there=any(name.endswith(".MemoryTool()") for name in names),
        may_be_there=not all(name.startswith("pydantic_ai.") for name in names),
    )


def _client_headers(call: Call, request: Request, run: _Run) -> list[BetaSource]:
    sources = []
    for model in run.model_objects:
        for _, provider in makers_of(part(model.options, "provider"), _PROVIDER):
            clients = [held for held in containers(part(provider.options, "anthropic_client")) if type(held) is Unknown]
            sources += [source for client in clients for source in default_headers(call, client, request)]
    return sources


def _classes_in(extension: Value) -> list[str]:
    """The names of an extension's class and of those that it wraps, as in `NativeTool(MemoryTool())`."""
    if type(extension) is not Unknown:
        return ["?"]
    wrapped = extension.origin.arguments.positional if extension.origin.arguments else []
    return [extension.name, *(inner.name for inner in wrapped if type(inner) is Unknown)]


def _tools(call: Call, run: _Run) -> Value:
    tools = [*run.listed("tools"), *(Item(ALWAYS, tool) for tool in _decorated_tools(call, run.agent))]
    if run.extensions or run.listed("toolsets") or has_any(run.agent.options, "output_type"):
        tools.append(Item(ALWAYS, Unknown(None), is_many=True))
    return list_of(tools)


def _decorated_tools(call: Call, agent: Step) -> list[Value]:
    """The `@agent.tool` functions of the agent's file, and an unknown tool if there may be others."""
    program, source = call.machine.program, agent.arguments.span.source
    module = program.files.module(source.path)
    functions = [node for node in map(outline.definition, module.body if module else ()) if _is_tool(node)]
    names = [name for function in functions if isinstance(function, ir.Function) for name in function_name(function)]
    tools: list[Value] = [record(None, name=Known(name)) for name in names]
    others = {path for word in ("tool_plain", "RunContext") for path in program.holding(word, source)} - {source.path}
    is_all = module is not None and len(names) == _registrations(module) and not others
    return tools if is_all else [*tools, Unknown(None)]


def _registrations(module: ir.Module) -> int:
    """How often a module reads an attribute that adds tools, as a decorator or in any other way."""
    places = (place for name in (*_TOOL_DECORATORS, "toolset") for place in occurrences(name, outline.whole(module)))
    return sum(isinstance(node, ir.Attribute) for place in places for node in path_to(module.body, place)[-1:])


def _is_tool(node: ir.Node | None) -> bool:
    return isinstance(node, ir.Function) and any(name in _TOOL_DECORATORS for name in outline.decorator_names(node))


def _reply(machine: Machine, exchange: Exchange) -> Value:
    message = Message(machine, exchange)
    turn = record(None, role=Known("assistant"), parts=message.content)
    new = listing(None, turn)
    everything = list_of([*elements(exchange.history), *new.items])
    return open_record(
        "AgentRunResult",
        output=message.text,
        response=turn,
        get_output=returning(message.text),
        stream_text=returning(listing(None, message.text)),
        all_messages=returning(everything),
        all_messages_json=returning(everything),
        new_messages=returning(new),
        new_messages_json=returning(new),
    )
