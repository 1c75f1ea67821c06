"""Agno: its `Claude` models, and the agents that use them."""

import re

from compactlint.clients.beta_sources import beta_header, beta_list, slot_in_call
from compactlint.clients.bodies import assign, carry, combined, has_any, part
from compactlint.clients.call import Call
from compactlint.clients.obstacles import dropped
from compactlint.clients.origins import Step, maker_of
from compactlint.clients.replies import open_record
from compactlint.flow.exchange import Exchange
from compactlint.interp.machine import Machine
from compactlint.interp.values import ABSENT, Known, Record, Unknown, Value, options, record
from compactlint.model.betas import Betas, ranked
from compactlint.model.request import Request
from compactlint.model.taints import Part
from compactlint.spec.spelling import Spelling

LIBRARIES = ("agno",)
_MODEL = re.compile(r"agno\.models\.(anthropic|aws|vertexai|azure)(\.claude)?\.Claude")
_AGENT = re.compile(r"agno\.(agent|team)(\.\w+)?\.(Agent|Team)")
_DEFAULT_MODEL = "claude-sonnet-5-5"
_SPELLING = Spelling(passes="the API's `usage.iterations`, which Agno's metrics leave out")
# The options of an agent that give it no tools of its own.
_PLAIN_OPTIONS = re.compile(
    r"add_\w+_to_context|num_history_\w+|db|debug_mode|description|expected_output|id|instructions|markdown|model|name"
    r"|retries|role|session_id|stream|system_message|telemetry|tool_call_limit|tools|user_id"
)


def adapt(call: Call) -> Value | None:
    if _MODEL.fullmatch(call.callee.name):
        model = call.step()
        return call.send(_request(call, model, Unknown(None)), stands_for=model.result)
    if _AGENT.fullmatch(call.callee.name):
        made = call.step()
        _send(call, made, is_run=False)
        return made.result
    if call.method in ("run", "arun") and (agent := maker_of(call.callee, _AGENT)):
        return _send(call, agent, is_run=True)
    return None


def _send(call: Call, agent: Step, *, is_run: bool) -> Value:
    def send_with(value: Value) -> Value:
        if (model := maker_of(value, _MODEL)) is None:
            return call.result()
        request = _request(call, model, _tools(agent.arguments.keywords))
        if is_run:
            return call.send(request, Unknown(None), _reply, through=(model.result,))
        return call.send(request, through=(model.result,), stands_for=agent.result)

    return call.machine.branches(options(part(agent.options, "model")), send_with)


def _tools(agent: Record) -> Value:
    is_plain = not agent.rest and all(_PLAIN_OPTIONS.fullmatch(str(key)) for key in agent.entries)
    return part(agent, "tools") if is_plain else Unknown(None)


def _request(call: Call, model: Step, tools: Value) -> Request:
    platform = model.name.split(".")[2]
    request = call.request("Agno", _body(model, tools, is_cloud=platform != "anthropic"), _SPELLING)
    request.span = model.arguments.callee or model.arguments.span
    request.owns_history = True
    request.betas = _betas(call, model, request)
    if platform != "anthropic":
        message = f"The `Claude` of `agno.models.{platform}` accepts `context_management` and never sends it."
        option = call.field(model.options).get("context_management")
        request.ignored = dropped(option, message, "Pass it inside `request_params`.")
    return request


def _body(model: Step, tools: Value, *, is_cloud: bool) -> Record:
    body = record(None, model=Unknown(None) if is_cloud else Known(_DEFAULT_MODEL), tools=tools, messages=Unknown(None))
    if (first := model.arguments.get(0)) is not ABSENT:
        assign(body, model=first)
    carry(body, model.options, model="id", thinking="thinking", betas="betas", mcp_servers="mcp_servers")
    if not is_cloud:
        carry(body, model.options, context_management="context_management")
    extra = part(model.options, "request_params")
    return combined(model.arguments.span, body, extra, part(extra, "extra_body"))


def _betas(call: Call, model: Step, request: Request) -> Betas:
    given = call.field(model.options)
    betas = ranked(
        beta_header(request.body, "extra_headers"),
        beta_list(request.body, "betas"),
        beta_header(given, "default_headers"),
        beta_header(given.get("client_params"), "default_headers"),
        slot=slot_in_call(model.arguments, "betas"),
    )
    has_own_client = has_any(model.options, "client", "async_client", "http_client")
    return betas.or_anything(request.when) if has_own_client and not betas.sources else betas


def _reply(machine: Machine, exchange: Exchange) -> Value:
    """Agno keeps the history itself, blocks and all. Its metrics hold only the top-level counts."""
    metrics = open_record(
        "Metrics",
        input_tokens=exchange.part(Part.INPUT_COUNT),
        output_tokens=exchange.part(Part.OUTPUT_COUNT),
        total_tokens=exchange.part(Part.INPUT_COUNT, Part.OUTPUT_COUNT),
    )
    output = open_record("RunOutput", metrics=metrics)
    exchange.wholes.update((output, metrics))
    return output
