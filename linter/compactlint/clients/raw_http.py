"""Requests made with an HTTP library: httpx, requests, aiohttp, urllib, fetch and axios."""

import re

from compactlint.analysis.values import ABSENT, Known, Text, Unknown, Value, choose, containers, options
from compactlint.api.betas import HEADER, BetaSource, Slot, header_in, merged, ranked
from compactlint.api.fields import Field
from compactlint.api.request import Request
from compactlint.clients.call import Call, combined, options_of, part
from compactlint.clients.edits import configures
from compactlint.clients.replies import http_reply
from compactlint.clients.tools import tools_of

LIBRARIES = ("httpx", "requests", "aiohttp")
_SENDERS = re.compile(
    r"(^|\.)(post|request|stream|fetch|Request|build_request)$|^(axios|node-fetch|ky|got)(\.default)?$"
)
_HTTP_LIBRARY = re.compile(r"httpx|requests|aiohttp|urllib|fetch|globalThis|window|axios|node-fetch|undici|ky|got")
_ENDPOINT = re.compile(r"/messages|/invoke|[rR]awPredict")
_API_HEADERS = ("x-api-key", "anthropic-version", HEADER)


def adapt(call: Call) -> Value | None:
    if call.callee.name.endswith("urlopen") and type(first := call.arguments.get(0)) is Unknown:
        return first  # the request was sent where it was built
    if not _SENDERS.search(call.callee.name):
        return None
    positional = call.arguments.positional
    takes_body_first = not call.is_python and call.method == "post" and part(call.arguments.get(1), "messages").span
    options = call.arguments.keywords if call.is_python else call.arguments.get(2 if takes_body_first else 1)
    if not call.is_python and len(positional) == 1:
        options = positional[0]
    candidates = [part(options, key) for key in ("json", "data", "content", "body")] + positional[1:2]
    body = next((found for found in map(payload, candidates) if _is_body(found)), None)
    url = _known_text(*(value for value in positional[:2] if value is not options), part(options, "url"))
    if body is None or ("/" in url and not _ENDPOINT.search(url) and "anthropic" not in url):
        return None
    field, headers = call.field(combined(call.arguments.span, body)), call.field(part(options, "headers"))
    in_body = BetaSource(field.get("anthropic_beta"), "anthropic_beta")
    if "bedrock" in url or in_body.field.is_set:
        betas = merged(in_body, header_in(headers, "headers"), slot=body.span and Slot(body.span, in_body.label))
    else:
        levels = [headers, *_client_headers(call, field)]
        slot = Slot(headers.literal, HEADER) if headers.literal else None
        betas = ranked(*(header_in(level, "headers") for level in levels), slot=slot)
        names = {key.lower() for level in levels for key in level.keys()}  # noqa: SIM118
        if "anthropic.com" not in url and names.isdisjoint(_API_HEADERS):
            betas = betas.or_anything(field.when)  # a gateway may add them
    request = Request(call.span, "HTTP", field, betas, tools_of(field), only_counts="count_tokens" in url)
    return call.send(request, part(body, "messages"), http_reply)


def payload(value: Value) -> Value:
    """What was serialised to make a body."""
    return choose(
        (guard, option.payload if type(option) is Unknown and option.payload is not None else option)
        for guard, option in options(value)
    )


def _is_body(value: Value) -> bool:
    return any(configures(held) or {"messages", "max_tokens"} <= held.entries.keys() for held in containers(value))


def _known_text(*values: Value) -> str:
    parts = [option for value in values for _, option in options(value)]
    parts += [piece for text in parts if type(text) is Text for _, piece in text.parts]
    return " ".join(str(piece.value) for piece in parts if type(piece) is Known)


def _client_headers(call: Call, body: Field) -> list[Field]:
    """The headers of the session that makes the call."""
    levels = []
    for link in list(call.callee.ancestry())[1:]:
        if (changed := link.entries.get("headers")) and link.is_changed:
            written = combined(call.span, changed.value)
            written.rest = [(guard, rest) for guard, rest in written.rest if rest.parent is not link]
            levels.append(call.field(written))
        if link.arguments:
            given = options_of(link.arguments)
            is_hooked = any(part(given, key) is not ABSENT for key in ("auth", "event_hooks", "transport"))
            levels.append(call.field(Unknown(None) if is_hooked else part(given, "headers")))
    if not _HTTP_LIBRARY.match(call.callee.name):
        levels.append(Field(Unknown(None, call.callee.marks), body.when))
    return levels
