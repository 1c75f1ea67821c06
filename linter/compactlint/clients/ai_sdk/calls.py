"""The AI SDK's functions and agents, and the request that each provider makes of their settings."""

import re

from msgspec.structs import replace

from compactlint.base.intents import Access, Role
from compactlint.clients.ai_sdk.models import Served, served, transforms_of
from compactlint.clients.ai_sdk.options import (
    CONFIG,
    SPELLING,
    add_anthropic_options,
    anthropic_options,
    common_body,
    refused_values,
)
from compactlint.clients.ai_sdk.replies import convert_stream, create_ui_stream, make_reply
from compactlint.clients.ai_sdk.versions import major_version
from compactlint.clients.bedrock import converse_request
from compactlint.clients.beta_sources import add_betas_for, beta_header, beta_list
from compactlint.clients.bodies import assign, carry, combined, has_any, open_ended, part
from compactlint.clients.call import Call
from compactlint.clients.obstacles import dropped
from compactlint.clients.origins import steps_to
from compactlint.flow.exchange import WayBack
from compactlint.interp.values import Record, Unknown, Value, reachable, record
from compactlint.model.betas import merged
from compactlint.model.request import Request
from compactlint.spec.features import Feature
from compactlint.spec.spelling import Spelling

LIBRARIES = ("ai", "@ai-sdk")
_CLIENT = "Vercel AI SDK"
_FUNCTION = re.compile(r"ai\.(generate|stream)(Text|Object)")
_AGENT = re.compile(r"ai\.\w*Agent")
_AGENT_METHOD = re.compile(r"ai\.\w*Agent\(\)\.(generate|stream)")
_BEDROCK_NAMES = ("amazonBedrock", "bedrock")
_USE_INVOKE = "Use `bedrockAnthropic` from `@ai-sdk/amazon-bedrock/anthropic`."
_PATHS_TO_TURNS = {6: ("response", "messages"), 7: ("responseMessages",)}  # by major version


def adapt(call: Call) -> Value | None:
    name = call.callee.name
    if name == "ai.toUIMessageStream":
        return convert_stream(call)
    if name == "ai.createUIMessageStream":
        return create_ui_stream(call)
    if _AGENT.fullmatch(name):
        settings = combined(call.arguments.span, call.options)
        assign(settings, messages=Unknown(None))
        return _send(call, settings, stands_for=call.result())
    if _FUNCTION.fullmatch(name) or _AGENT_METHOD.fullmatch(name):
        of_agent = [step.options for step in steps_to(call.callee)]
        return _send(call, combined(call.arguments.span, *of_agent, call.options))
    return None


def _send(call: Call, settings: Record, stands_for: Unknown | None = None) -> Value:
    model, machine = served(part(settings, "model")), call.machine
    for transform in transforms_of(part(settings, "model")):
        given = record(None, params=open_ended(record(None, providerOptions=part(settings, "providerOptions"))))
        carry(settings, machine.apply(transform, call.arguments.span, given), providerOptions="providerOptions")
    if machine.when & model.by_converse:
        call.send(_converse_request(call, settings, model), stands_for=stands_for)
    by_anthropic = ~model.by_converse & ~model.by_another_company
    if not machine.when & by_anthropic:
        return _not_for_claude(call, model, stands_for)
    with machine.only(by_anthropic):
        body = common_body(call, settings, model.model_id)
        request = _anthropic_request(call, body, settings)
    if stands_for:
        return call.send(request, stands_for=stands_for)
    reply = make_reply(
        settings, call.arguments.span, _way_back(call), is_last_step_only=_loses_earlier_steps(call, settings)
    )
    return call.send(request, part(body, "messages"), reply)


def _not_for_claude(call: Call, model: Served, stands_for: Unknown | None) -> Value:
    """Another company's provider reads none of Anthropic's options, which are there for another choice of model."""
    if call.machine.when & model.by_another_company:
        return call.send(call.request(_CLIENT, Record(call.arguments.span)), stands_for=stands_for)
    return stands_for or call.result()


def _anthropic_request(call: Call, body: Record, settings: Record) -> Request:
    ignored = add_anthropic_options(call, body, settings)
    request = call.request(_CLIENT, body, _spelling(call))
    request.ignored, request.refused = ignored, refused_values(request)
    listed = beta_list(call.field(anthropic_options(settings)), "anthropicBeta", needs_list=False)
    request.betas = merged(listed, beta_header(call.field(settings), "headers"))
    request.betas = request.betas.adding(Feature.CLEAR_TOOL_USES.beta, request.config.is_set)
    add_betas_for(request, Feature.COMPACT, Feature.ON_DEMAND)
    if _replays_signed_block(request):
        request.betas = request.betas.adding(Feature.ON_DEMAND.beta, request.when)
    return request


def _spelling(call: Call) -> Spelling:
    turns = _way_back(call)
    return replace(SPELLING, whole_reply=turns.label.format("result")) if turns else SPELLING


def _way_back(call: Call) -> WayBack | None:
    if (path := _PATHS_TO_TURNS.get(major_version(call, "ai") or 0)) is None:
        return None
    steps = (Access(path[0], waits="stream" in call.method), *map(Access, path[1:]))
    return WayBack(steps, f"`{{}}.{'.'.join(path)}`", gives_turn=True, role=Role.ELEMENTS)


def _replays_signed_block(request: Request) -> bool:
    held = reachable(request.body.get("messages").value)
    return any(isinstance(value, Record) and "signature" in value.entries for value in held)


def _loses_earlier_steps(call: Call, settings: Record) -> bool:
    """From version 7, `response.messages` holds only the last of several steps."""
    may_go_on = "stopWhen" in settings.entries or bool(_AGENT.match(call.callee.name))
    return may_go_on and has_any(settings, "tools") and (major_version(call, "ai") or 0) >= 7


def _converse_request(call: Call, settings: Record, model: Served) -> Request:
    provider = combined(call.span, *(part(settings, "providerOptions", name) for name in _BEDROCK_NAMES))
    fields = part(provider, "additionalModelRequestFields")
    body = combined(call.arguments.span, common_body(call, settings, model.model_id), fields)
    carry(body, provider, anthropic_beta="anthropicBeta", thinking="reasoningConfig")
    # Options that are shared with another provider are there for that one.
    is_only_route = not call.machine.when & ~model.by_converse & ~model.by_another_company
    with call.machine.only(model.by_converse):
        request = converse_request(call, f"{_CLIENT} (Converse)", body, fields, _USE_INVOKE)
        if is_only_route and not request.config.is_set:
            message = f"The default Bedrock provider uses Converse, and ignores `{CONFIG}`."
            request.ignored = dropped(call.field(anthropic_options(settings)).get(CONFIG), message, _USE_INVOKE)
    return request
