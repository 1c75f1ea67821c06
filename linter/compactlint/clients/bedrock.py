"""Amazon Bedrock without the Anthropic SDK: boto3, and the AWS SDK for JavaScript."""

import re

from compactlint.clients.beta_sources import beta_list, slot_in_mapping
from compactlint.clients.bodies import assign, carry, combined, has_any, part, payload
from compactlint.clients.call import Call
from compactlint.clients.replies import Message, undecoded
from compactlint.flow.exchange import Exchange
from compactlint.interp.machine import Machine
from compactlint.interp.values import Known, Record, Value
from compactlint.model.betas import merged
from compactlint.model.request import Obstacle, Request
from compactlint.spec.features import Feature
from compactlint.spec.spelling import WIRE, Spelling

LIBRARIES = ("boto3", "aioboto3", "botocore")
_INVOKE = re.compile(r"invoke_?model(?P<stream>_?with_?response_?stream)?(command)?", re.IGNORECASE)
_CONVERSE = re.compile(r"converse(_?stream)?(command)?", re.IGNORECASE)
_BETAS = "anthropic_beta"
_SPELLING = Spelling(whole_reply="the reply's whole `content`")


def adapt(call: Call) -> Value | None:
    if call.method == "send":
        command = call.arguments.get(0)  # it was sent where it was built
        return command if any(command is exchange.reply for exchange in call.exchanges) else None
    if _CONVERSE.fullmatch(call.method) and has_any(call.options, "modelId"):
        return _converse(call)
    if invoke := _INVOKE.fullmatch(call.method):
        return _invoke(call, is_streamed=bool(invoke["stream"]))
    return None


def _invoke(call: Call, *, is_streamed: bool) -> Value:
    written = payload(part(call.options, "body"))
    body = combined(call.arguments.span, written)
    carry(body, call.options, model="modelId")
    assign(body, stream=Known(is_streamed))
    request = invoke_request(call, "Bedrock InvokeModel", body, written, _SPELLING)
    return call.send(request, part(body, "messages"), _reply)


def _converse(call: Call) -> Value:
    written = part(call.options, "additionalModelRequestFields")
    body = combined(call.arguments.span, written)
    carry(body, call.options, model="modelId", messages="messages")
    carry(body, part(call.options, "toolConfig"), tools="tools")
    advice = f"Send the request through InvokeModel, with the beta in `{_BETAS}`."
    return call.send(converse_request(call, "Bedrock Converse", body, written, advice), part(body, "messages"))


def invoke_request(call: Call, client: str, body: Record, written: Value, spelling: Spelling = WIRE) -> Request:
    """Bedrock takes its betas from the body. `written` is the user's own mapping of the body's fields."""
    request = call.request(client, body, spelling)
    request.betas = merged(beta_list(request.body, _BETAS), slot=slot_in_mapping(call.field(written), _BETAS))
    return request


def converse_request(call: Call, client: str, body: Record, written: Value, advice: str) -> Request:
    request = invoke_request(call, client, body, written)
    if request.uses(Feature.COMPACT, Feature.ON_DEMAND):
        request.unsupported = converse_obstacle(request, advice)
    return request


def converse_obstacle(request: Request, advice: str) -> Obstacle:
    message = "Bedrock's Converse API does not support compaction, and has no block to carry a summary."
    return Obstacle(request.span, message, advice)


def _reply(machine: Machine, exchange: Exchange) -> Value:
    return undecoded(Message(machine, exchange))
