"""Strands and LlamaIndex, whose models spread a mapping into the SDK's non-beta method."""

import re

from msgspec import Struct

from compactlint.clients.beta_sources import beta_header
from compactlint.clients.bodies import assign, carry, combined, part
from compactlint.clients.call import Call
from compactlint.clients.obstacles import dropped
from compactlint.interp.values import Unknown, Value
from compactlint.model.betas import Slot, ranked
from compactlint.model.fields import Field
from compactlint.model.request import Obstacle

LIBRARIES = ("strands", "llama_index")


class _Wrapper(Struct, frozen=True):
    client: str
    model_class: re.Pattern[str]
    parameters: str  # the option that is spread into the call
    keys: dict[str, str]  # the options that become other parts of the body
    client_options: tuple[str, ...] = ()  # the path to the SDK client's options


_WRAPPERS = (
    _Wrapper("Strands", re.compile(r"strands\.\S*\.AnthropicModel"), "params", {"model": "model_id"}, ("client_args",)),
    _Wrapper(
        "LlamaIndex",
        re.compile(r"llama_index\.llms\.anthropic(\.base)?\.Anthropic"),
        "additional_kwargs",
        {"model": "model", "thinking": "thinking_dict"},
    ),
)


def adapt(call: Call) -> Value | None:
    wrapper = next((one for one in _WRAPPERS if one.model_class.fullmatch(call.callee.name)), None)
    if wrapper is None:
        return None
    parameters = part(call.options, wrapper.parameters)
    body = combined(call.arguments.span, parameters, part(parameters, "extra_body"))
    carry(body, call.options, **wrapper.keys)
    assign(body, tools=Unknown(None), messages=Unknown(None))
    request, given = call.request(wrapper.client, body), call.field(parameters)
    request.betas = ranked(
        beta_header(given, "extra_headers"),
        beta_header(call.field(part(call.options, *wrapper.client_options)), "default_headers"),
        slot=_header_slot(given),
    )
    request.unsupported = next(iter(_refused(wrapper, given)), None)
    return call.send(request, stands_for=call.result())


def _header_slot(parameters: Field) -> Slot | None:
    if parameters.literal and parameters.get("extra_headers").is_absent:
        return Slot(parameters.literal, "extra_headers", is_header=True)
    return None


def _refused(wrapper: _Wrapper, parameters: Field) -> list[Obstacle]:
    found = []
    for key in ("context_management", "compaction"):
        message = f"{wrapper.client} passes `{key}` to the SDK's non-beta method, which raises a `TypeError`."
        found += dropped(parameters.get(key), message, "Put it in `extra_body`, with the beta in `extra_headers`.")
    return found
