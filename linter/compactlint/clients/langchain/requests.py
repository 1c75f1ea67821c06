"""The request that each of LangChain's model classes makes of its options."""

from compactlint.base.families import PYTHON
from compactlint.base.intents import Remedy, SetKey
from compactlint.clients.bedrock import converse_request, invoke_request
from compactlint.clients.beta_sources import add_memory_beta, beta_header, beta_list, needed_betas, slot_in_call
from compactlint.clients.bodies import allow_for_thinking, assign, carry, combined, part
from compactlint.clients.call import Call
from compactlint.clients.langchain.models import Model, Route
from compactlint.clients.obstacles import dropped, misspelt
from compactlint.clients.origins import last_position
from compactlint.clients.tools import MEMORY_TOOL
from compactlint.interp.guards import NEVER, any_of
from compactlint.interp.values import Record, Value
from compactlint.model.betas import Betas, merged, ranked
from compactlint.model.request import Obstacle, Request
from compactlint.spec.features import Feature
from compactlint.spec.spelling import Spelling

_SNAKE, _CAMEL = "context_management", "contextManagement"
_PYTHON = Spelling(whole_reply="the message itself", passes='`response_metadata["usage"]["iterations"]`')
_JAVASCRIPT = Spelling(
    {_SNAKE: _CAMEL}, whole_reply="the message itself", passes="`response_metadata.usage.iterations`"
)
_BEDROCK = Spelling(whole_reply="the message of a `ChatAnthropicBedrock`, which unlike `ChatBedrock` keeps the block,")


def request_for(call: Call, model: Model, history: Value, *, is_sent: bool = True) -> Request:
    if model.route is not Route.ANTHROPIC:
        request = _bedrock_request(call, model, history)
    elif call.family is PYTHON:
        request = _python_request(call, model, history, is_sent=is_sent)
    else:
        request = _javascript_request(call, model, history)
    request.is_sent = is_sent
    return request


def _keywords(model: Model, history: Value) -> Record:
    """In Python, later sources replace earlier ones."""
    keywords = combined(model.constructor.span, model.own, part(model.own, "model_kwargs"), model.later)
    assign(keywords, messages=history)
    return keywords


def _bedrock_request(call: Call, model: Model, history: Value) -> Request:
    keywords = _keywords(model, history)
    if model.route is Route.INVOKE_MODEL:
        return invoke_request(call, "LangChain (Bedrock)", keywords, part(model.own, "model_kwargs"), _BEDROCK)
    fields = part(
        keywords, "additional_model_request_fields" if call.family is PYTHON else "additionalModelRequestFields"
    )
    advice = f"Use {'`ChatAnthropicBedrock`' if call.family is PYTHON else 'InvokeModel'} instead."
    return converse_request(call, "LangChain (Converse)", combined(keywords.span, keywords, fields), fields, advice)


def _python_request(call: Call, model: Model, history: Value, *, is_sent: bool) -> Request:
    keywords = _keywords(model, history)
    allow_for_thinking(keywords, keywords, "effort", "reasoning_effort")
    request = call.request(
        "LangChain for Python", combined(keywords.span, keywords, part(keywords, "extra_body")), _PYTHON
    )
    given = call.field(keywords)
    # Only `betas` selects the beta method, and the other method takes no config, whatever headers are sent.
    takes_plain_method = given.get("betas").is_absent and bool(
        given.get(_SNAKE).is_set | given.get("compaction").is_set
    )
    request.betas = _python_betas(call, model, request)
    if takes_plain_method:
        request.betas = Betas(slot=request.betas.slot)
    if not is_sent and not request.betas.sources:
        request.betas = request.betas.or_anything(request.when)  # a call may yet give them
    _add_tool_beta(request)
    message = f"`ChatAnthropic` has no `{_CAMEL}`, so the call raises a `TypeError`."
    refusals = [*misspelt(given, _CAMEL, _SNAKE, message), *(_lack_of_betas(request) if takes_plain_method else [])]
    request.unsupported = next(iter(refusals), None)
    return request


def _python_betas(call: Call, model: Model, request: Request) -> Betas:
    layers = (model.later, part(model.own, "model_kwargs"), model.own)
    return ranked(
        beta_header(request.body, "extra_headers"),
        *(beta_list(call.field(layer), "betas") for layer in layers),
        beta_header(request.body, "default_headers"),
        slot=slot_in_call(model.constructor, "betas"),
    )


def _lack_of_betas(request: Request) -> list[Obstacle]:
    needed, betas = needed_betas(request), request.betas
    if betas.sent or all(map(betas.may_send, needed)):
        return []
    message = "Without `betas`, `ChatAnthropic` calls the non-beta method, which raises a `TypeError` for this config."
    listed = ", ".join(f'"{beta}"' for beta in needed)
    slot = betas.slot
    remedy = Remedy("Add `betas`", (SetKey(slot.container, slot.key, list(needed)),), is_safe=True) if slot else None
    return [Obstacle(request.config.span or request.span, message, f"Pass `betas=[{listed}]`.", remedy)]


def _add_tool_beta(request: Request) -> None:
    add_memory_beta(request, is_there=MEMORY_TOOL in request.tools.names, may_be_there=not request.tools.is_complete)


def _javascript_request(call: Call, model: Model, history: Value) -> Request:
    body = Record(model.constructor.span)
    carry(body, model.own, model="model", thinking="thinking", context_management=_CAMEL)
    carry(body, model.later, tools="tools", mcp_servers="mcp_servers")
    assign(body, messages=history)
    body = combined(body.span, body, part(model.own, "invocationKwargs"))
    request = call.request("LangChain for JavaScript", body, _JAVASCRIPT)
    request.betas = _javascript_betas(call, model, request)
    _add_tool_beta(request)
    request.ignored = misspelt(call.field(model.own), _SNAKE, _CAMEL, f"`ChatAnthropic` ignores `{_SNAKE}`.")
    for key in (_CAMEL, _SNAKE):
        late = call.field(model.later).get(key)
        request.ignored += dropped(
            late, f"LangChain ignores `{key}` at call time.", f"Pass `{_CAMEL}` to the constructor."
        )
    return request


def _javascript_betas(call: Call, model: Model, request: Request) -> Betas:
    """The lists of the constructor and the call are merged, and any beta among them hides the default header."""
    own = call.field(model.own)
    lists = [beta_list(given, "betas", needs_list=False) for given in (own, call.field(model.later))]
    compacts = NEVER if own.get("invocationKwargs").get(_SNAKE).is_set else request.uses(Feature.COMPACT)
    is_hidden = compacts | any_of(source.field.is_set for source in lists)
    header = beta_header(own.under(~is_hidden).get("clientOptions"), "defaultHeaders")
    slot = slot_in_call(model.constructor, "betas", position=last_position(model.constructor))
    return merged(*lists, header, slot=slot).adding(Feature.COMPACT.beta, compacts)
