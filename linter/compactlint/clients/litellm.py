"""LiteLLM: its `completion` calls, its Anthropic interface, and the deployments of its proxy and router."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from compactlint.base.intents import Access, Remedy, ReplaceValue
from compactlint.clients.bedrock import converse_obstacle
from compactlint.clients.beta_sources import add_betas_for, beta_header
from compactlint.clients.bodies import (
    allow_for_thinking,
    assign,
    carry,
    combined,
    list_of,
    open_ended,
    part,
    token_trigger,
)
from compactlint.clients.call import Call, ReplyMaker
from compactlint.clients.edits import is_edit
from compactlint.clients.obstacles import dropped
from compactlint.clients.origins import Step, maker_of
from compactlint.clients.replies import Message, guarded, open_record
from compactlint.flow.exchange import Exchange, WayBack
from compactlint.interp.guards import ALWAYS, Guard, any_of, fresh
from compactlint.interp.machine import Machine
from compactlint.interp.operations import equal
from compactlint.interp.sequences import elements
from compactlint.interp.values import (
    ABSENT,
    Item,
    Items,
    Known,
    Record,
    Value,
    choose,
    either,
    listing,
    options,
    record,
    strings_in,
)
from compactlint.model.betas import merged
from compactlint.model.fields import Field
from compactlint.model.request import Obstacle, Request
from compactlint.model.taints import Part
from compactlint.spec.features import Feature
from compactlint.spec.models import is_claude
from compactlint.spec.spelling import Spelling

LIBRARIES = ("litellm",)
_COMPLETION = re.compile(r"litellm(\.main|\.\S*Router\(\))?\.a?completion(_with_retries)?")
_MESSAGES = re.compile(
    r"litellm\.(anthropic(_interface)?\.(messages\.)?a?create|(\S*Router\(\)\.)?a?anthropic_messages)"
)
_ROUTER = re.compile(r"litellm\.(router\.)?Router")
_BEDROCK = re.compile(r"bedrock/|([a-z]+\.)?anthropic\.claude")
_CONVERSE = re.compile(r"bedrock_converse/|bedrock/(converse/|[^/]+$)|([a-z]+\.)?anthropic\.claude")
_CONFIG = "context_management"
_SPELLING = Spelling(
    {"stop_sequences": "stop", "output_format": "response_format"},
    whole_reply="the message itself, or its `model_dump()`,",
)


def adapt(call: Call) -> Value | None:
    name = call.callee.name
    if _ROUTER.fullmatch(name):
        return _router(call)
    if _COMPLETION.fullmatch(name):
        return _send(call, ("model", "messages"), request_for, _completion_reply)
    if _MESSAGES.fullmatch(name):
        return _send(call, ("max_tokens", "messages", "model"), _messages_request, _messages_reply)
    return None


def _router(call: Call) -> Value:
    """Each deployment is checked by itself, since any of them may be called."""
    router = call.step()
    for deployment in _deployments(router):
        with call.machine.only(deployment.guard):
            body = combined(call.arguments.span, part(deployment.value, "litellm_params"))
            alone = replace(call, arguments=replace(call.arguments, positional=[body], keywords=Record(None)))
            request = request_for(alone, open_ended(body))
            request.is_sent = False
            alone.send(request)
    return router.result


def _deployments(router: Step) -> list[Item]:
    return elements(router.arguments.get(0, "model_list"))


def _send(
    call: Call, positional_keys: tuple[str, ...], translate: Callable[[Call, Record], Request], reply: ReplyMaker
) -> Value:
    """A router's call makes one request for each deployment that it may reach."""
    given = combined(call.arguments.span, call.options)
    assign(given, **dict(zip(positional_keys, call.arguments.positional, strict=False)))

    def send_to(deployment: Value) -> Value:
        body = combined(call.arguments.span, deployment, given)
        carry(body, deployment, model="model")
        return call.send(translate(call, body), part(body, "messages"), reply)

    router = maker_of(call.callee, _ROUTER)
    return call.machine.each(_deployed_as(router, part(given, "model")) if router else ABSENT, send_to)


def _deployed_as(router: Step, alias: Value) -> Value:
    """The parameters of any one deployment that goes by a name."""
    found = ABSENT
    for deployment in _deployments(router):
        if matches := deployment.guard & equal(part(deployment.value, "model_name"), alias):
            is_picked = matches if found is ABSENT else matches & fresh()
            found = either(is_picked, part(deployment.value, "litellm_params"), found)
    return found


def request_for(call: Call, body: Record) -> Request:
    """What `completion` sends for a call's parameters, or for a deployment's."""
    carry(body, body, stop_sequences="stop", output_format="response_format")
    request = _request(call, body)
    if converse := _routed(request, _CONVERSE):
        advice = "Use the `bedrock/invoke/` route."
        message = "LiteLLM sends this Bedrock model through Converse, and drops the clearing edits on the way."
        stripped = (Feature.CLEAR_TOOL_USES, Feature.CLEAR_THINKING)
        request = _without(call, request, converse, stripped, Obstacle(request.span, message, advice))
        if converse & request.uses(Feature.COMPACT, Feature.ON_DEMAND):
            request.unsupported = converse_obstacle(request, advice)
    return _with_betas(request)


def _messages_request(call: Call, body: Record) -> Request:
    """The Anthropic interface reaches Bedrock through InvokeModel."""
    request = _request(call, body)
    if bedrock := _routed(request, _BEDROCK):
        message = "LiteLLM strips the thinking edit from a request to Bedrock."
        obstacle = Obstacle(request.span, message, "Remove the edit, or call Bedrock with the Anthropic SDK.")
        request = _without(call, request, bedrock, (Feature.CLEAR_THINKING,), obstacle)
    return _with_betas(request)


def _request(call: Call, body: Record) -> Request:
    given = call.field(body)
    is_turned_off = any(name.equals(_CONFIG) for name in given.get("additional_drop_params").elements())
    if is_turned_off:
        assign(body, context_management=ABSENT)
    elif _CONFIG in body.entries:
        claude = any_of(name.when for name in given.get("model").constants() if is_claude(str(name.value)))
        sent = [(guard, _translate(config, claude)) for guard, config in options(part(body, _CONFIG))]
        assign(body, context_management=choose(sent))
    allow_for_thinking(body, body, "reasoning_effort")
    request = call.request("LiteLLM", combined(body.span, body, part(body, "extra_body")), _SPELLING)
    request.ignored = [] if is_turned_off else _dropped_shapes(given.get(_CONFIG))
    return request


def _with_betas(request: Request) -> Request:
    request.betas = merged(beta_header(request.body, "extra_headers"))
    add_betas_for(request, *Feature)
    request.betas = request.betas.perhaps(Feature.ON_DEMAND.beta)  # added for a signed block
    return request


def _translate(config: Value, claude: Guard) -> Value:
    """What LiteLLM sends for `context_management`: OpenAI's list becomes a compaction edit, for a Claude model."""
    if _lacks_edits(config):
        return ABSENT
    if type(config) is not Items:
        return config
    edits = [
        Item(item.guard & claude, _compaction_edit(item.value))
        for item in config.items
        if item.guard & claude and "compaction" in strings_in(part(item.value, "type"))
    ]
    return record(None, edits=list_of(edits)) if edits else ABSENT


def _lacks_edits(config: Value) -> bool:
    return isinstance(config, Record) and "edits" not in config.entries and not config.rest


def _compaction_edit(entry: Value) -> Record:
    edit = combined(None, entry)  # without a place of its own, since no fix may add the API's keys to OpenAI's entry
    assign(edit, type=Known(Feature.COMPACT.type, entry.span))
    if threshold := edit.entries.pop("compact_threshold", None):
        edit.entries["trigger"] = token_trigger(threshold)
    return edit


def _dropped_shapes(config: Field) -> list[Obstacle]:
    message = f"LiteLLM drops a `{_CONFIG}` that has no `edits` key, without a warning."
    advice = "Put the edits in a list under `edits`."
    for shape in config.alternatives():
        if any(is_edit(edit.value) for element in shape.elements() for edit in element.alternatives()):
            return dropped(shape, message, advice, _wrap_in_edits(config))
        if _lacks_edits(shape.value) and shape.keys():
            return dropped(shape, message, advice)
    return []


def _wrap_in_edits(config: Field) -> Remedy | None:
    if config.written is None or not config.when.implies(config.is_list):
        return None
    return Remedy("Put the list under `edits`", (ReplaceValue(config.written, {"edits": config.written}),), True)


def _routed(request: Request, route: re.Pattern[str]) -> Guard:
    """When the model's name picks a route."""
    provider = "".join(f"{name}/" for name in request.body.get("custom_llm_provider").strings())
    names = request.body.get("model").constants()
    return any_of(name.when for name in names if route.match(provider + str(name.value).removeprefix(provider)))


def _without(call: Call, request: Request, when: Guard, features: tuple[Feature, ...], why: Obstacle) -> Request:
    """The request without the edits that a route strips. The obstacle is put at the first of them."""
    stripped = [edit for edit in request.edits_of(*features) if edit.when & when]
    if not stripped:
        return request
    kept = [Item(edit.when & ~when if edit in stripped else edit.when, edit.field.value) for edit in request.edits]
    body = combined(call.arguments.span, request.body.value)
    assign(body, context_management=record(None, edits=list_of(kept)))
    remaining = call.request(request.client, body, _SPELLING)
    remaining.ignored = [*request.ignored, replace(why, span=stripped[0].span)]
    return remaining


def _completion_reply(machine: Machine, exchange: Exchange) -> Value:
    """OpenAI's format, in which `content` is a plain string and the block travels beside it."""
    message = Message(machine, exchange)
    extras = record(None, compaction_blocks=guarded((message.compacted, message.block)))
    turn = open_record("Message", role=Known("assistant"), content=message.text, provider_specific_fields=extras)
    choice = open_record(message=turn, delta=turn, finish_reason=exchange.part(Part.STOP_REASON))
    response = open_record("ModelResponse", choices=listing(None, choice))
    response.items = [Item(ALWAYS, response, is_many=True)]  # streamed, it is its own chunks
    steps = (Access("choices"), Access(0), Access("message"), Access("model_dump", is_call=True))
    exchange.ways_back[response] = WayBack(steps, "`{}.choices[0].message.model_dump()`", gives_turn=True)
    return response


def _messages_reply(machine: Machine, exchange: Exchange) -> Value:
    return Message(machine, exchange).whole
