"""Requests made with an HTTP library: httpx, requests, aiohttp, urllib, fetch, axios and their kin."""

import re

from msgspec import Struct
from msgspec.structs import replace

from compactlint.base.families import PYTHON
from compactlint.clients.beta_sources import beta_list, slot_in_mapping
from compactlint.clients.bodies import combined, has_any, part, payload
from compactlint.clients.call import Call
from compactlint.clients.edits import configures
from compactlint.clients.origins import last_position, maker_of, options_of
from compactlint.clients.replies import http_reply
from compactlint.interp.mappings import key_of, stored, write
from compactlint.interp.values import ABSENT, Entry, Known, Text, Unknown, Value, containers, options
from compactlint.model.betas import HEADER, Betas, header_in, merged, ranked
from compactlint.model.fields import Field
from compactlint.model.request import Request

LIBRARIES = ("httpx", "requests", "aiohttp")
_SENDER = re.compile(r"(.*\.)?(post|request|stream|fetch)|(axios|node-fetch|ky|got)(\.default)?(\.create\(\))?")
_SESSION = re.compile(r"httpx\.(Async)?Client|aiohttp\.ClientSession|(axios|ky|got)(\.default)?\.(create|extend)")
_BUILDER = re.compile(r"(.*\.)?(Request|build_request)")
_SENDS_BUILT = ("urlopen", "open", "send", "fetch")
_HTTP_LIBRARY = re.compile(
    r"(httpx|requests|aiohttp|urllib3?|http|fetch|Request|globalThis|window|axios|node-fetch|undici|ky|got)\b"
)
_ENDPOINT = re.compile(r"/messages|/invoke|[rR]awPredict|anthropic")
_API_HEADERS = ("x-api-key", "anthropic-version", HEADER)
_BODY_KEYS = ("json", "data", "content", "body")
_HOOKS = ("auth", "event_hooks", "hooks", "middlewares", "transport")  # options of a session whose code may add headers


class _Post(Struct, frozen=True):
    url: str  # its known pieces
    body: Value
    headers: Value


def adapt(call: Call) -> Value | None:
    if _SESSION.fullmatch(call.callee.name):
        return call.result()
    if call.method == "add_header":
        return _add_header(call)
    if call.method in _SENDS_BUILT and (built := maker_of(call.arguments.get(0), _BUILDER)):
        return _send(replace(call, callee=built.result, arguments=built.arguments), call.callee)
    if _BUILDER.fullmatch(call.callee.name) and _HTTP_LIBRARY.match(call.callee.name):
        return call.result() if _post_in(call) else None  # its headers may change before it is sent
    return _send(call, call.callee) if _SENDER.fullmatch(call.callee.name) else None


def _add_header(call: Call) -> Value | None:
    """Keep what urllib's `add_header` is given as if it had been assigned to the request's `headers`."""
    built = maker_of(call.callee, _BUILDER)
    if built is None:
        return None
    name, value = call.arguments.get(0), call.arguments.get(1)
    for headers in containers(stored(built.result, "headers")):
        write(call.machine, headers, key_of(name), Entry(value, name.span, value.span), call.span)
    return Known(None)


def _send(call: Call, sender: Unknown) -> Value | None:
    post = _post_in(call)
    # An object of unknown class that is given no URL is no HTTP client.
    if post is None or (not _HTTP_LIBRARY.match(sender.name) and post.body is call.arguments.get(0)):
        return None
    request = call.request("HTTP", combined(call.arguments.span, post.body))
    request.never_grows = "count_tokens" in post.url
    request.betas = _betas(call, sender, post, request)
    return call.send(request, part(post.body, "messages"), http_reply)


def _post_in(call: Call) -> _Post | None:
    """What a call posts, if it is a request to the Messages API."""
    positional = call.arguments.positional
    place = next((place for place, value in enumerate(positional) if _is_body(payload(value))), None)
    given = options_of(call.arguments, last_position(call.arguments) if place is None else place + 1)
    candidates = (payload(value) for value in (*positional, *(part(given, key) for key in _BODY_KEYS)))
    body = next(filter(_is_body, candidates), None)
    url = _known_text(*positional[:2], part(given, "url"))
    if body is None or ("/" in url and not _ENDPOINT.search(url)):
        return None
    headers = part(given, "headers")
    if call.family is PYTHON and place is not None and headers is ABSENT:
        headers = call.arguments.get(place + 1)  # urllib and `http.client` take them after the body
    return _Post(url, body, headers)


def _is_body(value: Value) -> bool:
    return any(configures(held) or {"messages", "max_tokens"} <= held.entries.keys() for held in containers(value))


def _known_text(*values: Value) -> str:
    texts = [option for value in values for _, option in options(value)]
    pieces = [piece for text in texts if type(text) is Text for _, piece in text.parts]
    return " ".join(str(piece.value) for piece in texts + pieces if type(piece) is Known)


def _betas(call: Call, sender: Unknown, post: _Post, request: Request) -> Betas:
    headers = call.field(post.headers)
    in_body = beta_list(request.body, "anthropic_beta", needs_list=False)
    if "bedrock" in post.url or in_body.field.is_set:
        slot = slot_in_mapping(call.field(post.body), in_body.label)
        return merged(in_body, header_in(headers, "headers"), slot=slot)
    late = _assigned_headers(call.callee) if sender is not call.callee else []
    levels = [*map(call.field, late), headers, *map(call.field, _session_headers(sender))]
    slot = next(filter(None, (slot_in_mapping(level, HEADER) for level in levels)), None)
    betas = ranked(*(header_in(level, "headers") for level in levels), slot=slot)
    if "anthropic.com" in post.url or any(map(_speaks_to_the_api, levels)):
        return betas
    return betas.or_anything(request.when)  # a gateway may add them


def _speaks_to_the_api(headers: Field) -> bool:
    names = [
        *headers.keys(),
        *(name for pair in headers.elements() for one in pair.elements() for name in one.strings()),
    ]
    return any(name.lower() in _API_HEADERS for name in names)


def _session_headers(sender: Unknown) -> list[Value]:
    """The headers of the session that makes the call, from the highest rank down."""
    levels: list[Value] = []
    for link in sender.ancestry():
        levels += _assigned_headers(link)
        given = options_of(link.origin.arguments) if link.origin.arguments else ABSENT
        is_hooked = has_any(given, *_HOOKS) or not link.entries.keys().isdisjoint((*_HOOKS, "defaults", "interceptors"))
        levels.append(Unknown(None) if is_hooked else part(given, "headers"))
    if not _HTTP_LIBRARY.match(sender.name):
        levels.append(Unknown(None, sender.taints))
    return levels


def _assigned_headers(owner: Unknown) -> list[Value]:
    """What was put into the `headers` of a session or a request after it was made."""
    if not owner.is_changed or "headers" not in owner.entries:
        return []
    assigned = combined(None, owner.entries["headers"].value)
    assigned.rest = [(guard, rest) for guard, rest in assigned.rest if rest.origin.parent is not owner]
    return [assigned]
