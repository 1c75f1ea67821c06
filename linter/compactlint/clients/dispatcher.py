"""Hands each call into a library to the adapter that knows it, and keeps the run's exchanges."""

import re
from collections.abc import Callable

from compactlint.analysis import limits
from compactlint.analysis.guards import ALWAYS
from compactlint.analysis.machine import Machine
from compactlint.analysis.mappings import unsettle
from compactlint.analysis.marks import REPLY_KINDS, Kind
from compactlint.analysis.values import (
    Arguments,
    Container,
    Item,
    Items,
    Record,
    Unknown,
    Value,
    containers,
    reachable,
    string_of,
)
from compactlint.api.betas import HEADER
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
from compactlint.clients.ai_sdk import replies as ai_sdk_replies
from compactlint.clients.bodies import combined, part
from compactlint.clients.call import Adapter, Call
from compactlint.clients.edits import configures, holds_config
from compactlint.clients.replies import sdk_reply
from compactlint.clients.unsent import unsent_request
from compactlint.flow.blocks import ASSISTANT_ROLES
from compactlint.flow.exchange import Exchange
from compactlint.flow.history import History

_CLIENTS = (anthropic_sdk, sdk_wrappers, ai_sdk, langchain, litellm, pydantic_ai, agno, bedrock, raw_http)
_ADAPTERS: tuple[Adapter, ...] = (*(client.adapt for client in _CLIENTS), ai_sdk_replies.adapt)
LIBRARIES = frozenset(name for client in _CLIENTS for name in client.LIBRARIES)
_FOLLOWED = REPLY_KINDS - {Kind.TOOL_CALL}
_SENDS = re.compile(r"create|stream|send|post|invoke|complet|chat|call|request|generate|messages", re.IGNORECASE)
_BETA_KEYS = ("betas", "anthropic_beta", "extra_headers", "headers", HEADER)
_ROUNDS = 3  # of one call in one run


class Dispatcher:
    def __init__(self, machine: Machine, after_sending: Callable[[], None]) -> None:
        self._machine = machine
        self._after_sending = after_sending
        self.exchanges: list[Exchange] = []

    def intercept(self, callee: Unknown, arguments: Arguments) -> Value | None:
        call = Call(self._machine, callee, arguments, self.exchanges)
        before = self.exchanges[-1:]
        result = next((result for adapt in _ADAPTERS if (result := adapt(call)) is not None), None)
        if self.exchanges[-1:] != before and self.exchanges[-1].request.is_sent:
            self._after_sending()
        return result

    def hand_over(self, result: Unknown, arguments: Arguments) -> Value | None:
        given = [held for value in arguments.values for held in containers(value)]
        bodies = [held for held in given if configures(held)]
        answer = None
        if bodies and "messages" in bodies[0].entries and not result.follow:
            name = result.name.removesuffix("()").rpartition(".")[2]
            answer = self._send_unseen(result, arguments, bodies[0]) if _SENDS.search(name) else bodies[0]
        for held in given:
            if held is not arguments.keywords:
                _allow_additions(held, result)
        return answer

    def lost_in(self, name: str, arguments: Arguments, since: int, result: Value) -> Value | None:
        given = [held for value in arguments.values for held in containers(value)]
        bodies = [held for held in given if configures(held) and "messages" in held.entries]
        is_sent = any(exchange.time > since for exchange in self.exchanges)
        # Only the outermost function returns the reply in the API's own shape.
        is_inner = any(_SENDS.fullmatch(function.name) for function in self._machine.stack[1:])
        if not bodies or is_sent or is_inner or not _SENDS.fullmatch(name) or holds_config(result):
            return None
        return self._send_unseen(Unknown(arguments.span, name=f"?.{name}()"), arguments, bodies[0])

    def _send_unseen(self, result: Unknown, arguments: Arguments, body: Container) -> Value:
        """A whole request goes to a client that we do not know. Its reply is taken to be the API's."""
        call = Call(self._machine, result, arguments, self.exchanges)
        request = unsent_request(call, combined(arguments.span, body))
        request.client, request.is_sent = "unrecognised client", True
        request.betas = request.betas.or_anything(request.when)
        self._machine.is_guessing = True
        return call.send(request, part(body, "messages"), sdk_reply)

    def matters(self, *values: Value) -> bool:
        for held in reachable(*values):
            if held.marks and any(mark.kind in _FOLLOWED for mark in held.marks):
                return True
            if string_of(held) in ASSISTANT_ROLES and self.expects_reply():
                return True
        return holds_config(*values)

    def expects_reply(self) -> bool:
        return any(exchange.compacted for exchange in self.exchanges)

    def wants_another_turn(self, since: int) -> bool:
        for exchange in self.exchanges if self._machine.steps < limits.ROUND_STEPS else ():
            rounds = [other for other in self.exchanges if other.request.span == exchange.request.span]
            if exchange.time > since and exchange.compacted and len(rounds) < _ROUNDS:
                history = History(self._machine, rounds[0], self.exchanges)
                has_come_back = any(history.is_sent_as_it_is(write.target) for write in history.writes)
                if not has_come_back or (len(rounds) == 1 and self._has_other_calls(exchange)):
                    return True
        return False

    def _has_other_calls(self, exchange: Exchange) -> bool:
        """Calls that came before this one see its block only on the next turn."""
        is_earlier = any(other.request.span != exchange.request.span for other in self.exchanges)
        return (
            is_earlier
            or exchange.is_on_demand
            or any(not write.kept for write in History(self._machine, exchange, []).writes)
        )


def _allow_additions(held: Container, result: Unknown) -> None:
    """Unseen code may add parameters, headers or betas to what it is given, but leaves edits as written."""
    extra = Unknown(result.span, frozenset(mark for mark in result.marks if mark.kind is Kind.POSTPONED))
    if type(held) is Items and all(string_of(item.value) is not None for item in held.items):
        held.items.append(Item(ALWAYS, extra, is_many=True))
    elif type(held) is Record and not held.class_name and held.entries.keys().isdisjoint(("type", "edits", "role")):
        if any(rest.span == extra.span for _, rest in held.rest):
            return
        held.rest.append((ALWAYS, extra))
        for key in _BETA_KEYS:
            unsettle(held, key, extra)
