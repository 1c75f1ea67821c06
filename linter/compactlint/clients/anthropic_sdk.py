"""The official SDKs for Python and TypeScript, with their cloud clients."""

import re
from functools import partial

from msgspec.structs import replace

from compactlint.base.families import PYTHON
from compactlint.base.intents import ReadAttribute, Remedy
from compactlint.base.rule import Unchecked
from compactlint.clients.beta_sources import beta_header, beta_list, needed_betas, slot_in_call, unresolved_source
from compactlint.clients.bodies import combined, part
from compactlint.clients.call import Call, ReplyMaker
from compactlint.clients.edits import configures, edit_spans
from compactlint.clients.origins import options_of, steps_to
from compactlint.clients.replies import COMPACT_NEXT, runner_reply, sdk_reply, sdk_stream
from compactlint.interp.sequences import elements
from compactlint.interp.values import ABSENT, Arguments, Entry, Known, Record, Unknown, Value, record
from compactlint.model.betas import HEADER, Betas, BetaSource, merged, ranked
from compactlint.model.fields import Field
from compactlint.model.handling import Handling
from compactlint.model.request import Obstacle, Request
from compactlint.spec.features import Feature
from compactlint.syntax import ir

LIBRARIES = ("anthropic", "@anthropic-ai")
_SDK = re.compile(r"anthropic\b|@anthropic-ai/")
_RAW = re.compile(r"\.with_(raw|streaming)_response")
_METHOD = re.compile(
    r"(?!litellm\.|.*\.threads\.).*\.messages\."  # LiteLLM and OpenAI have methods of the same names
    r"(create|stream|parse|thread|count_tokens|countTokens|tool_runner|toolRunner|batches\.create)"
)
_MAKES_CLIENT = re.compile(
    r"@anthropic-ai/[\w-]*sdk|(anthropic|@anthropic-ai/.*)\.(.*\.)?((Async)?Anthropic\w*|default|with_?[oO]ptions|copy)"
)
_MAPPING_CLASS = re.compile(r"anthropic\.types\..*(Param|Params\w*|Request|Edit|Config|Trigger|ClearAtLeast|Keep)")
_COUNTING_BETA = "token-counting-2024-11-01"


def adapt(call: Call) -> Value | None:
    if _MAPPING_CLASS.fullmatch(call.callee.name):
        return call.arguments.keywords
    if _MAKES_CLIENT.fullmatch(call.callee.name):
        return call.result()
    if call.method in COMPACT_NEXT:
        runners = [exchange.request for exchange in call.exchanges if exchange.request.is_runner]
        return _compact_next(call, runners[-1], call.arguments) if runners else None
    if not _METHOD.fullmatch(_path(call)):
        return None
    if ".batches." in _path(call):
        return _send_batch(call)
    request, history = _request(call, call.options)
    return call.send(request, history, _reply_to(call, request))


def _path(call: Call) -> str:
    """The method's dotted name, without the accessors that only change the form of its result."""
    return _RAW.sub("", call.callee.name)


def _counts_tokens(call: Call) -> bool:
    return call.method.startswith("count")


def _is_beta(call: Call) -> bool:
    return ".beta.messages." in _path(call)


def _send_batch(call: Call) -> Value:
    for item in elements(part(call.options, "requests"), call.machine.when):
        with call.machine.only(item.guard):
            call.send(*_request(call, part(item.value, "params")))
    return call.result()


def _request(call: Call, given: Value) -> tuple[Request, Value]:
    """The request that some parameters make, and its history."""
    parameters = combined(call.arguments.span, given)
    body = _body(call, parameters)
    request = call.request(f"Anthropic SDK for {'Python' if call.family is PYTHON else 'TypeScript'}", body)
    request.never_grows = _counts_tokens(call)
    request.is_runner = request.owns_history = call.method.startswith("tool")
    request.betas = _with_bedrock_body(call, request, _header(call, request))
    if not _is_beta(call):
        _judge_plain_method(call, request, parameters)
    return request, part(body, "messages")


def _body(call: Call, parameters: Record) -> Record:
    extra = part(options_of(call.arguments, 1), "extra_body" if call.family is PYTHON else "body")
    is_only_possible = type(extra) is Unknown and bool(parameters.rest)  # it comes from the same unresolved spread
    body = combined(call.arguments.span, parameters, ABSENT if is_only_possible else extra)
    if call.method == "thread":
        body.entries["thread"] = Entry(Known(True, call.span), call.span)
    return body


def _reply_to(call: Call, request: Request) -> ReplyMaker:
    if request.is_runner:
        return runner_reply(partial(_compact_next, call, request))
    return sdk_stream if call.method == "stream" else sdk_reply


def _header(call: Call, request: Request) -> Betas:
    """The request's own header replaces `betas`, which replaces the client's default."""
    key = "extra_headers" if call.family is PYTHON else "headers"
    request_options = call.field(options_of(call.arguments, 1))
    sources = [beta_header(request_options, key)]
    if _is_beta(call):
        sources.append(beta_list(call.field(call.options), "betas", needs_list=call.family is PYTHON))
        if _counts_tokens(call):
            sources.append(BetaSource(Field(Known(_COUNTING_BETA), request.when), call.method))
        slot = slot_in_call(call.arguments, "betas")
    elif request_options.get(key).is_absent:
        slot = slot_in_call(call.arguments, key, position=1, is_header=True)
    else:
        slot = None
    return ranked(*sources, *default_headers(call, call.callee, request), slot=slot)


def default_headers(call: Call, client: Unknown, request: Request) -> list[BetaSource]:
    """The headers that an SDK client was made with, from the highest rank down."""
    key = "default_headers" if call.family is PYTHON else "defaultHeaders"
    given = [call.field(step.options) for step in steps_to(client)]
    sources = [beta_header(options, key) for options in given]
    has_own_transport = any(options.get(name).key for options in given for name in ("http_client", "fetch"))
    if has_own_transport or not given or not _SDK.match(client.name):
        sources.append(unresolved_source(client, request))
    return sources


def _with_bedrock_body(call: Call, request: Request, header: Betas) -> Betas:
    """Bedrock takes its betas from the body, into which the client copies the header."""
    if _SDK.match(call.callee.name) and "bedrock" not in call.callee.name.lower():
        return header
    in_body = merged(beta_list(request.body, "anthropic_beta", needs_list=False))
    if in_body.sources and call.family is not PYTHON:
        return in_body  # the TypeScript client copies the header only into a body that has no list
    return replace(header, sent=header.sent + in_body.sent).or_anything(in_body.unresolved)


def _judge_plain_method(call: Call, request: Request, parameters: Record) -> None:
    given = call.field(parameters)
    if not _is_sdk_client(call.callee):
        # What looks like a client may be its `beta`, or a wrapper that takes `betas`.
        request.betas = request.betas.or_anything(given.get("betas").may_be_set)
        request.doubtful_route = Unchecked("the call is on an object that may be a client or its `beta`")
    elif configures(parameters) or needed_betas(request):
        message = _python_refusal(given) if call.family is PYTHON else _javascript_refusal(given, request)
        if message:
            method = f"messages.{_path(call).rpartition('.messages.')[2]}"
            advice = f"Call `beta.{method}` instead."
            request.unsupported = Obstacle(call.span, f"`{method}` {message}.", advice, _switch_to_beta(call))


def _is_sdk_client(callee: Unknown) -> bool:
    return bool(_SDK.match(callee.name)) or any(_MAKES_CLIENT.fullmatch(link.declared) for link in callee.ancestry())


def _python_refusal(given: Field) -> str | None:
    key = next((key for key in ("context_management", "compaction", "betas") if given.get(key).is_set), None)
    return key and f"has no `{key}` parameter, so this call raises a `TypeError`"


def _javascript_refusal(given: Field, request: Request) -> str | None:
    """TypeScript sends what it is given, so the call works if the header is set in another way."""
    key = next((key for key in ("context_management", "compaction") if given.get(key).is_set), None)
    needed = needed_betas(request)
    if key and given.get("betas").is_set and not all(map(request.betas.when_sent, needed)):
        return f"puts `betas` in the body and sends no `{HEADER}` header for `{key}`"
    if key and not all(map(request.betas.may_send, needed)):
        return f"sends `{key}` without the `{HEADER}` header that it needs"
    return None


def _switch_to_beta(call: Call) -> Remedy | None:
    node = call.arguments.call and call.arguments.call.callee
    while isinstance(node, ir.Attribute):
        if node.name == "messages":
            return Remedy("Call the beta method", (ReadAttribute(node.span, node.owner.span, "beta.messages"),))
        node = node.owner
    return None


def _compact_next(call: Call, runner: Request, arguments: Arguments) -> Value:
    """The runner's next request compacts on demand, with the runner's own betas and tools."""
    span = arguments.callee or arguments.span
    default = record(span, type=Known(Feature.ON_DEMAND.type, span))
    body = record(span, model=runner.body.get("model").value)
    body.entries["compaction"] = Entry(combined(span, default, arguments.get(0, "compaction")), span)
    call.send(replace(runner, body=call.field(body), handling=Handling()))
    call.exchanges[-1].covers |= edit_spans(body)
    return Known(None)
