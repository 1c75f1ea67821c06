"""LangChain for Python and for JavaScript, with its Bedrock models."""

import re

from compactlint.analysis.guards import ALWAYS
from compactlint.analysis.machine import Machine
from compactlint.analysis.mappings import new_record, stamp
from compactlint.analysis.marks import Kind
from compactlint.analysis.values import (
    ABSENT,
    Entry,
    Item,
    Known,
    Record,
    Unknown,
    Value,
    containers,
    lineage,
    record,
    strings_in,
)
from compactlint.api.betas import Betas, BetaSource, Slot, header_in, merged, ranked
from compactlint.api.features import Feature
from compactlint.api.request import Obstacle, Request
from compactlint.api.spelling import Spelling
from compactlint.clients.bedrock import converse_request, invoke_request
from compactlint.clients.call import Call, ReplyMaker, carry, combined, options_of, part
from compactlint.clients.replies import Message, guarded, open_record
from compactlint.clients.tools import tools_of
from compactlint.fixes.intents import Remedy, RenameKey, SetKey
from compactlint.flow.exchange import Exchange

LIBRARIES = ("langchain", "langchain_anthropic", "langchain_aws", "langchain_core", "langgraph")
_MODEL = re.compile(r"@?langchain\S*\.(?P<kind>ChatAnthropic\w*|ChatBedrock\w*|init_chat_model|initChatModel)(\(\))?$")
_AGENT = re.compile(r"@?(langchain|langgraph|deepagents)\S*\.create_?(_?react_?|deep_)?agent$", re.IGNORECASE)
_TURN = re.compile(r"@?langchain\S*\.AIMessage$")
_SENDS = ("invoke", "ainvoke", "stream", "astream", "batch", "abatch")
_BINDS = ("bind", "withConfig", "with_config")
_BINDS_TOOLS = ("bind_tools", "bindTools")
_MEMORY_TOOL = "memory"
_PYTHON = Spelling(whole_reply="the message itself", passes='`response_metadata["usage"]["iterations"]`')
_SCRIPT = Spelling(
    {"context_management": "contextManagement"}, False, "the message itself", "`response_metadata.usage.iterations`"
)


def adapt(call: Call) -> Value | None:
    name = call.callee.name
    if _TURN.match(name):
        return _turn(call)
    if _MODEL.match(name):
        model = call.result()
        return _send(call, model, Unknown(None), Unknown(None), stands_for=model)
    if _AGENT.match(name):
        given = call.arguments.get(0, "model") if call.is_python else ABSENT
        for model in _models(given, part(call.options, "model"), part(call.options, "llm")):
            tools = call.arguments.get(1, "tools") if call.is_python else part(call.options, "tools")
            is_extended = part(call.options, "middleware") is not ABSENT
            _send(call, model, Unknown(None), ABSENT, tools=Unknown(None) if is_extended else tools)
        return call.result()
    if call.method not in _SENDS or call.callee.parent is None:
        return None
    steps = lineage(call.callee.parent)  # `prompt | model | parser`
    models = _models(call.callee.parent) or _models(*steps)
    if not models or (models[0] is not call.callee.parent and call.callee.parent.name[0] != "?"):
        return None
    is_parsed = any(type(step) is Unknown and "OutputParser" in step.name for step in steps)
    return _send(
        call, models[0], call.arguments.get(0, "input"), options_of(call.arguments, 1), reply=_reply(call, is_parsed)
    )


def _models(*values: Value) -> list[Unknown]:
    found = [held for value in values for held in containers(value) if type(held) is Unknown]
    return [model for model in found if any(link.arguments and _MODEL.match(link.name) for link in model.ancestry())]


def _turn(call: Call) -> Value:
    given = call.arguments.get(0, "content")
    turn = new_record(call.machine, call.arguments.span, "AIMessage")
    content = part(given, "content") if isinstance(given, Record) else given
    turn.entries.update(role=Entry(Known("assistant")), content=Entry(content))
    return turn


def _send(
    call: Call,
    model: Unknown,
    history: Value,
    at_call: Value,
    *,
    tools: Value = ABSENT,
    reply: ReplyMaker | None = None,
    stands_for: Unknown | None = None,
) -> Value:
    links = [(link.name, link.arguments) for link in model.ancestry() if link.arguments][::-1]
    kind, made = next((match["kind"], given) for name, given in links if (match := _MODEL.match(name)))
    own = combined(made.span, options_of(made, len(made.positional) - 1))
    layers: list[Value] = []
    for name, given in links:
        step = name.removesuffix("()").rpartition(".")[2]
        if step in _BINDS_TOOLS:
            tools = given.get(0, "tools")
        if step in (*_BINDS, *_BINDS_TOOLS) and step != "with_config":
            layers.append(options_of(given, step in _BINDS_TOOLS))
    later = combined(made.span, *layers, ABSENT if stands_for else at_call)
    body = combined(
        made.span, *((own, part(own, "model_kwargs"), later, part(later, "extra_body")) if call.is_python else ())
    )
    carry(body, own, model="model_name")
    if strings_in(made.get(0)) or (type(made.get(0)) is Unknown and kind.startswith("init")):
        body.entries["model"] = Entry(made.get(0), None, made.get(0).span)
    body.entries["messages"] = Entry(history)
    if stands_for or tools is not ABSENT:
        body.entries["tools"] = Entry(Unknown(None) if stands_for else tools)
    route = f"{kind} {' '.join(strings_in(part(body, 'model')) + strings_in(part(own, 'model_provider')))}"
    if re.search(r"ChatBedrock|(?<![_\w])bedrock(_converse)?(:|$)", route):
        request = _bedrock(call, body, own, is_converse="onverse" in route)
    else:
        request = (_python if call.is_python else _script)(call, body, own, later)
    request.is_sent = stands_for is None
    # Binding the memory tool adds the context-management beta.
    if _MEMORY_TOOL in request.tools.names:
        request.betas = request.betas.adding(Feature.CLEAR_TOOL_USES.beta, request.when)
    elif not request.tools.is_complete:
        request.betas = request.betas.perhaps(Feature.CLEAR_TOOL_USES.beta)
    if not request.betas.sent and request.unsupported is None and call.is_python and "Bedrock" not in request.client:
        request.unsupported = _without_betas(request, own, stands_for is None)
    if stands_for and call.is_python and not request.betas.sources:
        request.betas = request.betas.or_anything(request.when)
    return call.send(request, history, reply, through=(model,), stands_for=stands_for)


def _bedrock(call: Call, body: Record, own: Record, *, is_converse: bool) -> Request:
    extra = [part(own, key) for key in ("additional_model_request_fields", "additionalModelRequestFields")]
    body = combined(call.span, body, *extra)
    carry(body, own, model="model_id")
    if is_converse:
        return converse_request(call, body, "LangChain (Bedrock Converse)")
    return invoke_request(call, body, part(own, "model_kwargs"), "LangChain (Bedrock)")


def _python(call: Call, body: Record, own: Record, later: Record) -> Request:
    """Later sources replace earlier ones."""
    field = call.field(combined(call.span, body, part(own, "model_kwargs", "extra_body")))
    betas = ranked(
        header_in(field.get("extra_headers"), "extra_headers"),
        BetaSource(call.field(later).get("betas"), "betas", needs_list=True),
        BetaSource(call.field(part(own, "model_kwargs")).get("betas"), "betas", needs_list=True),
        BetaSource(call.field(own).get("betas"), "betas", needs_list=True),
        header_in(field.get("default_headers"), "default_headers"),
        slot=own.span and Slot(own.span, "betas"),
    )
    request = Request(call.span, "LangChain for Python", field, betas, tools_of(field), _PYTHON)
    if (camel := field.get("contextManagement")).is_set and camel.key:
        rename = Remedy("Rename to `context_management`", (RenameKey(camel.key, "context_management"),), is_safe=True)
        message = "`ChatAnthropic` has no `contextManagement`, so the call raises a `TypeError`."
        request.unsupported = Obstacle(camel.key, message, "Spell it `context_management`.", rename)
    elif call.field(body).get("context_management").is_set and field.get("betas").is_absent:
        request.betas = Betas(slot=betas.slot)  # without `betas`, no header helps
    return request


def _without_betas(request: Request, own: Record, is_sent: bool) -> Obstacle | None:
    needed = sorted({edit.feature.beta for edit in request.edits_of(*Feature) if edit.feature})
    if not is_sent or not needed or not request.body.get("betas").is_absent or request.betas.unresolved:
        return None
    if any(request.betas.may_send(beta) for beta in needed):
        return None
    message = "Without `betas`, `ChatAnthropic` calls the non-beta method, which raises a `TypeError` for this config."
    listed = ", ".join(f'"{beta}"' for beta in needed)
    remedy = Remedy("Add `betas`", (SetKey(own.span, "betas", list(needed)),), is_safe=True) if own.span else None
    return Obstacle(request.config.span or request.span, message, f"Pass `betas=[{listed}]`.", remedy)


def _script(call: Call, body: Record, own: Record, later: Record) -> Request:
    """Betas from the constructor and the call are merged."""
    carry(body, own, model="modelName", thinking="thinking", context_management="contextManagement")
    carry(body, own, model="model")
    carry(body, later, tools="tools")
    field, given = call.field(combined(call.span, body, part(own, "invocationKwargs"))), call.field(own)
    written = [one.span for one, _ in own.sources if one.span and own.span and own.span.covers(one.span)]
    betas = merged(
        BetaSource(given.get("betas"), "betas"),
        BetaSource(call.field(later).get("betas"), "betas"),
        header_in(given.get("clientOptions").get("defaultHeaders"), "defaultHeaders"),
        slot=Slot(written[0], "betas") if written else None,
    )
    request = Request(call.span, "LangChain for JavaScript", field, betas, tools_of(field), _SCRIPT)
    if part(own, "invocationKwargs", "context_management") is ABSENT:
        request.betas = betas.adding(Feature.COMPACT.beta, request.uses(Feature.COMPACT))
    if (snake := given.get("context_management")).is_set and snake.key:
        rename = Remedy("Rename to `contextManagement`", (RenameKey(snake.key, "contextManagement"),), is_safe=True)
        message = "LangChain's `ChatAnthropic` ignores `context_management`."
        request.ignored.append(
            Obstacle(snake.key, message, "Spell it `contextManagement`; the keys inside stay snake_case.", rename)
        )
    for key in ("contextManagement", "context_management"):
        if (late := call.field(later).get(key)).is_set and late.key:
            message = f"LangChain ignores `{key}` at call time."
            request.ignored.append(Obstacle(late.key, message, "Pass `contextManagement` to the constructor."))
    return request


def _reply(call: Call, is_parsed: bool) -> ReplyMaker:
    def reply(machine: Machine, exchange: Exchange) -> Value:
        message = Message(machine, exchange)
        if is_parsed:
            text = stamp(message.text, call.span)
            return guarded((ALWAYS, text)) if call.method.endswith("stream") else text
        answer = open_record(
            "AIMessage",
            role=Known("assistant"),
            content=message.content,
            text=message.text,
            usage_metadata=exchange.part(Kind.INPUT_COUNT, Kind.OUTPUT_COUNT),
            response_metadata=record(None, usage=message.usage, stop_reason=message.stop_reason),
        )
        answer.items = [Item(ALWAYS, answer, is_many=True)] if call.method.endswith(("stream", "batch")) else []
        exchange.wholes.add(answer)
        return answer

    return reply
