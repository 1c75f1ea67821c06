"""Agno: its `Claude` models, and the agents that use them."""

import re

from compactlint.analysis.values import ABSENT, Arguments, Entry, Known, Record, Unknown, Value
from compactlint.api.betas import BetaSource, Slot, header_in, ranked
from compactlint.api.request import Obstacle, Request
from compactlint.clients.call import Call, carry, combined, made_by, part
from compactlint.clients.tools import tools_of

LIBRARIES = ("agno",)
_MODEL = re.compile(r"agno\.models\.(?P<platform>anthropic|aws|vertexai|azure)(\.claude)?\.Claude(\(\))?$")
_AGENT = re.compile(r"agno\.(agent|team)(\.\w+)?\.(Agent|Team)$")
_DEFAULT_MODEL = "claude-sonnet-5-5"
# The options of an agent that give it no tools of its own.
_PLAIN_OPTIONS = frozenset(
    {"add_history_to_context", "db", "description", "id", "instructions", "markdown", "model", "name", "tools"}
    | {"debug_mode", "num_history_runs", "role", "session_id", "telemetry", "user_id"}
)


def adapt(call: Call) -> Value | None:
    if match := _MODEL.match(call.callee.name):
        model = call.result()
        return call.send(_request(call, call.arguments, match["platform"], Unknown(None)), stands_for=model)
    if not _AGENT.match(call.callee.name):
        return None
    is_plain = call.arguments.keywords.entries.keys() <= _PLAIN_OPTIONS and not call.arguments.keywords.rest
    tools = part(call.options, "tools") if is_plain else Unknown(None)
    for when, model, made in made_by(part(call.options, "model"), _MODEL.match):
        with call.machine.only(when):
            call.send(_request(call, made, model.name.split(".")[2], tools), through=(model,))
    return call.result()


def _request(call: Call, made: Arguments, platform: str, tools: Value) -> Request:
    own, body = made.keywords, Record(made.span)
    body.entries.update(model=Entry(Known(_DEFAULT_MODEL) if platform == "anthropic" else Unknown(None)))
    body.entries.update(tools=Entry(tools), messages=Entry(Unknown(None)))
    if made.positional:
        body.entries["model"] = Entry(made.get(0))
    carry(body, own, model="id", thinking="thinking", betas="betas", mcp_servers="mcp_servers")
    if platform == "anthropic":
        carry(body, own, context_management="context_management")
    extra = part(own, "request_params")
    field, given = call.field(combined(made.span, body, extra, part(extra, "extra_body"))), call.field(own)
    betas = ranked(
        header_in(field.get("extra_headers"), "extra_headers"),
        BetaSource(field.get("betas"), "betas", needs_list=True),
        header_in(given.get("default_headers"), "default_headers"),
        header_in(given.get("client_params").get("default_headers"), "default_headers"),
        slot=Slot(made.span, "betas"),
    )
    if part(own, "client") is not ABSENT or part(own, "skills") is not ABSENT:
        betas = betas.or_anything(field.when)
    request = Request(made.callee or made.span, "Agno", field, betas, tools_of(field))
    if platform != "anthropic" and (dropped := given.get("context_management")).is_set and dropped.key:
        message = f"Agno's `{platform}` Claude class accepts `context_management` and never sends it."
        request.ignored.append(Obstacle(dropped.key, message, "Pass it inside `request_params`."))
    return request
