"""Hands each call into a library to the adapter that knows it, and keeps the run's exchanges."""

import re
from collections.abc import Callable

from compactlint.base import budgets
from compactlint.base.rule import Unchecked
from compactlint.base.source import Span
from compactlint.clients import (
    agno,
    ai_sdk,
    anthropic_sdk,
    bedrock,
    langchain,
    litellm,
    pydantic_ai,
    raw_http,
    sdk_wrappers,
)
from compactlint.clients.bodies import combined, part
from compactlint.clients.call import Adapter, Call
from compactlint.clients.configs import request_from_config
from compactlint.clients.edits import configures, holds_config, is_edit
from compactlint.clients.replies.sdk import sdk_reply
from compactlint.clients.rounds import another_round
from compactlint.flow.exchange import Exchange
from compactlint.flow.stores import is_store
from compactlint.interp.guards import ALWAYS, NEVER, Guard, any_of
from compactlint.interp.machine import Machine
from compactlint.interp.mappings import havoc
from compactlint.interp.taints import DEFERRED, UNTAINTED, Taint, Taints
from compactlint.interp.trace import Action
from compactlint.interp.values import (
    Arguments,
    Container,
    Item,
    Items,
    Record,
    Unknown,
    Value,
    containers,
    is_nothing,
    reachable,
    string_of,
    taints_in,
)
from compactlint.model.betas import HEADER
from compactlint.model.request import UNRECOGNISED_CLIENT
from compactlint.model.taints import MODEL, Part
from compactlint.semantic import guesses
from compactlint.spec.turns import ASSISTANT_ROLES
from compactlint.syntax import ir

_CLIENTS = (anthropic_sdk, sdk_wrappers, ai_sdk, langchain, litellm, pydantic_ai, agno, bedrock, raw_http)
_ADAPTERS: tuple[Adapter, ...] = tuple(client.adapt for client in _CLIENTS)
LIBRARIES = frozenset(name for client in _CLIENTS for name in client.LIBRARIES)
_MODEL = frozenset({Taint(MODEL)})
_HEADER_OR_BETA = re.compile(r"^(x|anthropic|content|user)-|-\d{4}-\d\d-\d\d$|^(betas|edits)$", re.IGNORECASE)
_BETA_KEYS = ("betas", "anthropic_beta", "extra_headers", "headers", HEADER)
_FINISHED_KEYS = ("type", "edits", "role")  # of an edit, a config and a message


class Dispatcher:
    """The evaluator's `Observer`, where each public method is described."""

    def __init__(self, machine: Machine, after_sending: Callable[[], None]) -> None:
        self._machine = machine
        self.plays_more_turns = True
        self._after_sending = after_sending
        self.exchanges: list[Exchange] = []

    def taints_of(self, text: str) -> Taints:
        return _MODEL if len(text) < 200 and "claude-" in text else UNTAINTED

    def intercept(self, callee: Unknown, arguments: Arguments) -> Value | None:
        latest = self.exchanges[-1:]
        result = _adapt(Call(self._machine, callee, arguments, self.exchanges))
        has_new_exchange = self.exchanges[-1:] != latest
        if has_new_exchange and self.exchanges[-1].request.is_sent:
            self._machine.see_through()
            self._after_sending()
        return result

    def escape(self, result: Unknown, arguments: Arguments) -> Value | None:
        given = _containers_in(arguments)
        body = next(filter(configures, given), None)
        name = result.name.removesuffix("()").removesuffix(".default").rpartition(".")[2]
        is_callback = result.name[0] == "?" and arguments.call is not None and type(arguments.call.callee) is ir.Name
        answer: Value | None = None
        if body and "messages" in body.entries and not result.thunk.follow:
            answer = self._send_external(result, arguments, body) if guesses.SENDS.search(name) else body
        for held in given:
            if held is not arguments.keywords:
                _allow_additions(held, result)
            if type(held) is Record and is_edit(held) and (is_callback or guesses.RESHAPES.search(name)):
                held.rest.append((ALWAYS, Unknown(result.span)))
        return answer

    def override_result(self, arguments: Arguments, since: int, result: Value) -> Value | None:
        """A reply, if the function was given a request to send and no call that sends it was found."""
        bodies = [held for held in _containers_in(arguments) if "messages" in held.entries and configures(held)]
        if not bodies or is_nothing(result) or holds_config(result) or any(one.time > since for one in self.exchanges):
            return None
        # Only the outermost function returns the reply in the API's own shape.
        is_inner = any(bodies[0].created < frame.started for frame in self._machine.frames)
        calls = (event for event in self._machine.events[Action.ESCAPE] if event.time > since)
        if is_inner or not any(guesses.SENDS.search(call.name) and not is_store(call) for call in calls):
            return None
        return self._send_external(Unknown(arguments.span, name="?()"), arguments, bodies[0])

    def matters(self, *values: Value) -> bool:
        for held in reachable(*values) if self.is_tracking(self._machine.when) else ():
            if string_of(held) in ASSISTANT_ROLES or (
                held.taints and any(taint.kind.is_tracked and taint.kind is not Part.TOOL_CALL for taint in held.taints)
            ):
                return True
        return holds_config(*values)

    def may_be_part(self, value: Value) -> bool:
        held = list(reachable(value))
        texts = [key for one in containers(value) for key in one.entries] + list(map(string_of, held))
        return len(held) == 1 or holds_config(value) or any(_HEADER_OR_BETA.search(str(text)) for text in texts)

    def holds_sought(self, value: Value) -> bool:
        return holds_config(value)

    def expects_hit(self, *values: Value) -> bool:
        return any(taint.kind is MODEL for taint in taints_in(*values)) or self.matters(*values)

    def is_tracking(self, when: Guard = ALWAYS) -> bool:
        return any(when.overlaps(one.request.when if one.is_on_demand else one.compacted) for one in self.exchanges)

    def another_round(self, since: int) -> Guard:
        """When a request was sent after this time whose reply has not been seen going back."""
        if not self.plays_more_turns or self._machine.steps >= budgets.REPEAT_STEPS:
            return NEVER
        recent = [exchange for exchange in self.exchanges if exchange.time > since]
        return any_of(another_round(self._machine, one, self.exchanges) for one in recent)

    def _send_external(self, result: Unknown, arguments: Arguments, body: Container) -> Value:
        """A whole request goes to a client that we do not know. Its reply is taken to be the API's."""
        call = Call(self._machine, result, arguments, self.exchanges)
        request = request_from_config(call, combined(arguments.span, body))
        request.client, request.is_sent = UNRECOGNISED_CLIENT, True
        request.betas = request.betas.or_anything(request.when)
        request.doubtful_route = Unchecked("the request is sent by code that could not be followed")
        self._machine.is_guessing = True
        return call.send(request, part(body, "messages"), sdk_reply)


def _adapt(call: Call) -> Value | None:
    for adapt in _ADAPTERS:
        if (result := adapt(call)) is not None:
            return result
    return None


def _containers_in(arguments: Arguments) -> list[Container]:
    return [held for value in arguments.values for held in containers(value)]


def _allow_additions(held: Container, result: Unknown) -> None:
    """External code may add parameters, headers or betas to what it is given, but leaves edits as written."""
    extra = Unknown(result.span, frozenset(taint for taint in result.taints if taint.kind is DEFERRED))
    if type(held) is Items and all(string_of(item.value) is not None for item in held.items):
        held.items.append(Item(ALWAYS, extra, is_many=True))
    elif type(held) is Record and _may_gain_keys(held, result.span):
        held.rest.append((ALWAYS, extra))
        for key in _BETA_KEYS:
            havoc(held, key, extra)


def _may_gain_keys(mapping: Record, call: Span | None) -> bool:
    is_allowed_for = any(rest.span == call for _, rest in mapping.rest)
    return not mapping.class_name and mapping.entries.keys().isdisjoint(_FINISHED_KEYS) and not is_allowed_for
