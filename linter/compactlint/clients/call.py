"""A call into a library, as an adapter sees it, and the way to record the request that it sends."""

import re
from collections.abc import Callable
from typing import TypeAlias

from msgspec import Struct

from compactlint.base.families import Family
from compactlint.base.source import Span
from compactlint.clients.edits import edit_spans
from compactlint.clients.origins import Step, options_of, steps_to
from compactlint.clients.tools import tools_of
from compactlint.flow.exchange import Exchange
from compactlint.interp.external import result_of
from compactlint.interp.guards import ALWAYS, Guard, fresh
from compactlint.interp.machine import Machine
from compactlint.interp.snapshots import Interest, snapshot
from compactlint.interp.values import ABSENT, Arguments, Unknown, Value
from compactlint.model.betas import Betas
from compactlint.model.fields import Field
from compactlint.model.request import Request
from compactlint.spec.features import Feature
from compactlint.spec.spelling import WIRE, Spelling

ReplyMaker: TypeAlias = Callable[[Machine, Exchange], Value]
_INTEREST = Interest(
    left_out=re.compile(r"anthropic\.(_types\.)?(NOT_GIVEN|not_given|omit|(NotGiven|Omit)\(\))"),
    unread=frozenset({"input_schema", "input", "source", "parameters"}),
    bulk=frozenset({"messages", "system", "tools"}),
)


class Call(Struct, frozen=True):
    machine: Machine
    callee: Unknown
    arguments: Arguments
    exchanges: list[Exchange]

    @property
    def span(self) -> Span:
        return self.arguments.callee or self.arguments.span

    @property
    def family(self) -> Family:
        return self.span.family

    @property
    def method(self) -> str:
        return self.callee.name.rpartition(".")[2]

    @property
    def options(self) -> Value:
        return options_of(self.arguments)

    def result(self) -> Unknown:
        """An object that remembers this call's arguments.

        An adapter returns it for a call whose options it reads later, which external code would be free to change.
        """
        return result_of(self.machine, self.callee, self.arguments)

    def step(self) -> Step:
        return Step(self.result(), self.arguments)

    def field(self, value: Value, when: Guard = ALWAYS) -> Field:
        """A value as it is now, for the rules to read."""
        when &= self.machine.when
        return Field(snapshot(value, when, _INTEREST), when)

    def request(self, client: str, body: Value, spelling: Spelling = WIRE) -> Request:
        """The request that sends a body in wire spelling, as yet without betas."""
        field = self.field(body)
        return Request(self.span, client, field, Betas(), tools_of(field), spelling)

    def send(
        self,
        request: Request,
        history: Value = ABSENT,
        reply: ReplyMaker | None = None,
        *,
        through: tuple[Unknown, ...] = (),
        stands_for: Unknown | None = None,
    ) -> Value:
        """Record a request, and answer it.

        `through` names the configured objects that it uses, besides the callee's. A request that `stands_for` such an
        object gives way to the first one that is sent through it.
        """
        exchange = self._record(request, history, (self.callee, *through))
        exchange.stands_for = stands_for
        compacts = request.uses(Feature.COMPACT, Feature.ON_DEMAND)
        if reply is None or not compacts or request.never_grows:
            return self._blank_reply(stands_for)
        exchange.is_on_demand = not request.uses(Feature.COMPACT)
        exchange.compacted = compacts & fresh()
        exchange.reply = reply(self.machine, exchange)
        return exchange.reply

    def _record(self, request: Request, history: Value, objects: tuple[Unknown, ...]) -> Exchange:
        used = {link for made in objects for link in made.ancestry()}
        given = [value for made in objects for step in steps_to(made) for value in step.arguments.values]
        covers = edit_spans(*self.arguments.values, *given)
        exchange = Exchange(request, history, self.machine.stack, covers, self.arguments)
        exchange.is_guessed = self.machine.is_guessing
        exchange.is_by_stream_method = "stream" in self.callee.name.rpartition(".")[2].lower()
        exchange.is_in_loop = self.machine.looping_since >= 0
        self.exchanges[:] = [*(other for other in self.exchanges if other.stands_for not in used), exchange]
        return exchange

    def _blank_reply(self, stands_for: Unknown | None) -> Unknown:
        """A reply without a compaction block. It says nothing of what an earlier one held."""
        answer = stands_for or self.result()
        answer.taints = frozenset(taint for taint in answer.taints if not taint.kind.is_tracked)
        if stands_for is None:
            answer.sources = []
        return answer


Adapter: TypeAlias = Callable[[Call], Value | None]
