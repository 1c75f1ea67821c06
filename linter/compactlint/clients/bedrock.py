"""Amazon Bedrock without the Anthropic SDK: boto3, and the AWS SDK for JavaScript."""

from compactlint.analysis.machine import Machine
from compactlint.analysis.values import Entry, Known, Record, Unknown, Value
from compactlint.api.betas import BetaSource, Slot, merged
from compactlint.api.features import Feature
from compactlint.api.request import Obstacle, Request
from compactlint.clients.call import Call, carry, combined, part
from compactlint.clients.raw_http import payload
from compactlint.clients.replies import Message
from compactlint.clients.tools import tools_of
from compactlint.flow.exchange import Exchange

LIBRARIES = ("boto3", "aioboto3", "botocore")
_INVOKE = {
    **dict.fromkeys(("invoke_model", "InvokeModelCommand", "invokeModel"), False),
    **dict.fromkeys(("invoke_model_with_response_stream", "InvokeModelWithResponseStreamCommand"), True),
}
_CONVERSE = ("converse", "converse_stream", "ConverseCommand", "ConverseStreamCommand")


def adapt(call: Call) -> Value | None:
    if call.method == "send" and any(call.arguments.get(0) is exchange.reply for exchange in call.exchanges):
        return call.arguments.get(0)  # a command was sent where it was built
    if call.method in _CONVERSE:
        body = combined(call.arguments.span, part(call.options, "additionalModelRequestFields"))
        carry(body, call.options, model="modelId", messages="messages")
        carry(body, part(call.options, "toolConfig"), tools="tools")
        return call.send(converse_request(call, body, "Bedrock Converse"), part(body, "messages"))
    if call.method not in _INVOKE:
        return None
    written = payload(part(call.options, "body"))
    body = combined(call.arguments.span, written)
    carry(body, call.options, model="modelId")
    body.entries["stream"] = Entry(Known(_INVOKE[call.method]))
    return call.send(invoke_request(call, body, written, "Bedrock InvokeModel"), part(body, "messages"), _reply)


def invoke_request(call: Call, body: Record, written: Value, client: str) -> Request:
    field, place = call.field(body), call.field(written).literal
    source = BetaSource(field.get("anthropic_beta"), "anthropic_beta", needs_list=True)
    return Request(call.span, client, field, merged(source, slot=place and Slot(place, source.label)), tools_of(field))


def converse_request(call: Call, body: Record, client: str) -> Request:
    request = invoke_request(call, body, Unknown(None), client)
    request.unsupported = converse_obstacle(request)
    return request


def converse_obstacle(request: Request) -> Obstacle | None:
    if not request.uses(Feature.COMPACT, Feature.ON_DEMAND):
        return None
    message = "Bedrock's Converse API does not support compaction, and has no block to carry a summary."
    return Obstacle(request.span, message, "Send the request through InvokeModel, with the beta in `anthropic_beta`.")


def _reply(machine: Machine, exchange: Exchange) -> Value:
    return Message(machine, exchange).undecoded()
