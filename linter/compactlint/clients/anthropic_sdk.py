"""The official SDKs for Python and TypeScript, with their cloud clients."""

import re
from dataclasses import replace

from compactlint.analysis.guards import ALWAYS
from compactlint.analysis.sequences import elements
from compactlint.analysis.values import Arguments, Entry, Known, Record, Unknown, Value, record
from compactlint.api.betas import HEADER, Betas, BetaSource, Slot, header_in, merged, ranked
from compactlint.api.features import Feature
from compactlint.api.fields import Field
from compactlint.api.request import Obstacle, Request
from compactlint.clients.call import Call, combined, options_of, part
from compactlint.clients.edits import configures, edit_spans
from compactlint.clients.replies import COMPACT_NEXT, runner_reply, sdk_reply, sdk_stream
from compactlint.clients.tools import tools_of
from compactlint.fixes.intents import ReadAttribute, Remedy

LIBRARIES = ("anthropic",)
_SDK = re.compile(r"anthropic\b|@anthropic-ai/")
_RAW = re.compile(r"\.with_(raw|streaming)_response")
_METHOD = re.compile(
    r"(?P<beta>\.beta)?\.messages\."
    r"(?P<name>create|stream|parse|thread|count_tokens|countTokens|tool_runner|toolRunner|batches\.create)$"
)
_CLIENT_CLASS = re.compile(r"(^|\.)(Async)?Anthropic\w*$")
_MAPPING_CLASS = re.compile(r"anthropic\.types\..*(Param|Params\w*|Request|Edit|Config|Trigger|ClearAtLeast|Keep)$")


def adapt(call: Call) -> Value | None:
    name = call.callee.name
    if _MAPPING_CLASS.match(name):
        return call.arguments.keywords
    if call.method in COMPACT_NEXT:
        runners = [one for one in call.exchanges if one.request.is_runner]
        return _compact_next(call, runners[-1].request, call.arguments) if runners else None
    if (method := _METHOD.search(_RAW.sub("", name))) is None or ".threads." in name:
        return None
    if method["name"] != "batches.create":
        return _send(call, call.options, method["name"], is_beta=bool(method["beta"]))
    for item in elements(part(call.options, "requests"), call.machine.when):
        with call.machine.only(item.guard):
            _send(call, part(item.value, "params"), "batch", is_beta=bool(method["beta"]))
    return call.result()


def _send(call: Call, parameters: Value, method: str, *, is_beta: bool) -> Value:
    options = call.arguments.keywords if call.is_python else call.arguments.get(1)
    parameters = combined(call.arguments.span, parameters)
    body = combined(call.arguments.span, parameters)
    extra = part(options, "extra_body" if call.is_python else "body")
    if type(extra) is not Unknown or not parameters.rest:
        body = combined(call.arguments.span, body, extra)
    if method == "thread":
        body.entries["thread"] = Entry(Known(True, call.span), call.span)
    field = call.field(body)
    request = Request(
        call.span, f"Anthropic SDK for {'Python' if call.is_python else 'TypeScript'}", field, Betas(), tools_of(field)
    )
    request.only_counts, request.is_runner = method.startswith("count"), method.startswith("tool")
    request.betas = _betas(call, request, call.field(options), is_beta=is_beta)
    if not is_beta and _is_official(call):
        request.unsupported = _plain_method(call, request, parameters)
    elif not is_beta:
        request.betas = request.betas.or_anything(call.field(parameters).get("betas").may_be_set)
    runner = runner_reply(lambda arguments: _compact_next(call, request, arguments))
    reply = {"stream": sdk_stream, "batch": None}.get(method, runner if request.is_runner else sdk_reply)
    return call.send(request, part(body, "messages"), reply)


def _is_official(call: Call) -> bool:
    """Whether `messages` is known to hang on a client itself, and not on its `beta` or on a wrapper."""
    return bool(_SDK.match(call.callee.name)) or any(
        _CLIENT_CLASS.search(one.declared) for one in call.callee.ancestry()
    )


def _betas(call: Call, request: Request, options: Field, *, is_beta: bool) -> Betas:
    headers_key = "extra_headers" if call.is_python else "headers"
    listed = call.field(call.options).get("betas")
    sources = [header_in(options.get(headers_key), headers_key)]
    if is_beta:
        sources.append(BetaSource(listed, "betas", needs_list=call.is_python))
    if is_beta and request.only_counts:
        # Token counting always sends a beta of its own, which hides the client's default header.
        sources.append(BetaSource(Field(Known("token-counting-2024-11-01"), request.when), call.method))
    written = call.options.span
    slot = Slot(written, "betas") if is_beta and written and call.arguments.span.covers(written) else None
    if not is_beta and call.is_python and options.get(headers_key).is_absent:
        slot = Slot(call.arguments.span, headers_key, is_header=True)
    betas = ranked(*sources, *_default_headers(call, request), slot=slot)
    if "bedrock" not in call.callee.name.lower() and _SDK.match(call.callee.name):
        return betas
    in_body = merged(BetaSource(request.body.get("anthropic_beta"), "anthropic_beta"))
    if not call.is_python and in_body.sources:
        return in_body  # the TypeScript client copies the header only into a body that has no list
    return replace(betas, sent=betas.sent + in_body.sent).or_anything(in_body.unresolved)


def _default_headers(call: Call, request: Request) -> list[BetaSource]:
    key = "default_headers" if call.is_python else "defaultHeaders"
    made = [link.arguments for link in call.callee.ancestry() if link.arguments]
    sources = [header_in(call.field(options_of(arguments)).get(key), key) for arguments in made]
    is_custom = any(part(options_of(one), name).span for one in made for name in ("http_client", "fetch"))
    if not _SDK.match(call.callee.name) or not made or is_custom:
        sources.append(BetaSource(Field(Unknown(None, call.callee.marks), request.when), "the client"))
    return sources


def _plain_method(call: Call, request: Request, parameters: Record) -> Obstacle | None:
    given = call.field(parameters)
    keys = [key for key in ("context_management", "compaction") if given.get(key).is_set]
    if not keys or not (configures(parameters) or request.edits):
        return None
    needed = {edit.feature.beta for edit in request.edits_of(*Feature) if edit.feature}
    if not call.is_python and all(request.betas.may_send(beta) for beta in needed):
        return None
    if call.is_python:
        message = f"`messages.{call.method}` has no `{keys[0]}` parameter, so this call raises a `TypeError`."
    elif given.get("betas").is_set:
        message = f"`messages.{call.method}` puts `betas` in the body and sends no `{HEADER}` header for `{keys[0]}`."
    else:
        message = f"`messages.{call.method}` sends `{keys[0]}` without the `{HEADER}` header that it needs."
    return Obstacle(call.span, message, f"Call `beta.messages.{call.method}` instead.", _switch_to_beta(call))


def _switch_to_beta(call: Call) -> Remedy | None:
    owner = re.match(r"(.*?)\s*\.\s*messages\b", call.span.text, re.DOTALL)
    if owner is None:
        return None
    start = call.span.start
    target, client = call.span._replace(end=start + owner.end()), call.span._replace(end=start + owner.end(1))
    return Remedy("Call the beta method", (ReadAttribute(target, client, "beta.messages"),), is_safe=True)


def _compact_next(call: Call, runner: Request, arguments: Arguments) -> Value:
    """The runner's next request compacts on demand, with the runner's own betas and tools."""
    span = arguments.callee or arguments.span
    config = combined(span, record(span, type=Known(Feature.ON_DEMAND.type, span)), arguments.get(0, "compaction"))
    body = record(span, model=runner.body.get("model").value)
    body.entries["compaction"] = Entry(config, span)
    request = replace(runner, body=call.field(body, ALWAYS), handling=type(runner.handling)())
    call.send(request)
    call.exchanges[-1].covers |= edit_spans(body)
    return Known(None)
