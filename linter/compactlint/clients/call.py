"""What an adapter is given, and the pieces that all adapters build requests from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from compactlint.analysis.calls import result_of
from compactlint.analysis.guards import ALWAYS, Guard, any_of, fresh
from compactlint.analysis.machine import Machine
from compactlint.analysis.mappings import merge, put, stored
from compactlint.analysis.marks import REPLY_KINDS
from compactlint.analysis.operations import present
from compactlint.analysis.snapshots import snapshot
from compactlint.analysis.values import (
    ABSENT,
    Arguments,
    Entry,
    Record,
    Unknown,
    Value,
    choose,
    containers,
    options,
)
from compactlint.api.features import Feature
from compactlint.api.fields import Field
from compactlint.api.request import Request
from compactlint.clients.edits import edit_spans
from compactlint.flow.exchange import Exchange
from compactlint.syntax.source import Span

ReplyMaker: TypeAlias = Callable[[Machine, Exchange], Value]


@dataclass(frozen=True, slots=True)
class Call:
    machine: Machine
    callee: Unknown
    arguments: Arguments
    exchanges: list[Exchange]

    @property
    def span(self) -> Span:
        return self.arguments.callee or self.arguments.span

    @property
    def is_python(self) -> bool:
        return self.span.source.language.is_python

    @property
    def method(self) -> str:
        return self.callee.name.rpartition(".")[2]

    @property
    def options(self) -> Value:
        return options_of(self.arguments)

    def result(self) -> Unknown:
        return result_of(self.machine, self.callee, self.arguments)

    def field(self, value: Value, when: Guard = ALWAYS) -> Field:
        when &= self.machine.when
        return Field(snapshot(value, when), when)

    def send(
        self,
        request: Request,
        history: Value = ABSENT,
        reply: ReplyMaker | None = None,
        *,
        through: tuple[Unknown, ...] = (),
        stands_for: Unknown | None = None,
    ) -> Value:
        """Record a request, and answer it. `through` names configured objects, besides the callee's, that it uses."""
        machine = self.machine
        links = [link for start in (self.callee, *through) for link in start.ancestry()]
        self.exchanges[:] = [other for other in self.exchanges if other.stands_for not in links]
        given = [
            value for call in (self.arguments, *(link.arguments for link in links)) if call for value in call.values
        ]
        exchange = Exchange(request, history, machine.stack, edit_spans(*given), stands_for=stands_for)
        exchange.is_guessed, exchange.is_in_loop = machine.is_guessing, machine.looping_since >= 0
        self.exchanges.append(exchange)
        compacts = request.uses(Feature.COMPACT, Feature.ON_DEMAND)
        if reply is None or not compacts or request.only_counts:
            answer = stands_for or self.result()
            # A reply says nothing of what an earlier one held.
            answer.marks = frozenset(mark for mark in answer.marks if mark.kind not in REPLY_KINDS)
            answer.sources = [] if stands_for is None else answer.sources
            return answer
        exchange.is_on_demand = not request.uses(Feature.COMPACT)
        exchange.compacted = compacts & fresh()
        exchange.reply = reply(machine, exchange)
        return exchange.reply


Adapter: TypeAlias = Callable[[Call], Value | None]


def options_of(arguments: Arguments, position: int = 0) -> Value:
    """A call's named options: Python's keywords, or the object that JavaScript passes."""
    return arguments.keywords if arguments.span.source.language.is_python else arguments.get(position)


def combined(span: Span, *sources: Value) -> Record:
    """The entries of several mappings, later ones replacing earlier ones."""
    made = Record(span)
    for source in sources:
        merge(made, source)
    return made


def part(source: Value, *keys: str) -> Value:
    """What a value holds under a path of keys."""
    for key in keys:
        source = choose(
            (guard, stored(option, key) if isinstance(option, Record | Unknown) else ABSENT)
            for guard, option in options(source)
        )
    return source


def carry(target: Record, source: Value, **keys: str) -> None:
    """Copy entries into a body, as `wire_key="the client's key"`, keeping the places where they were written."""
    for wire_key, key in keys.items():
        value = part(source, key)
        written = [held.entries[key] for held in containers(source) if key in held.entries]
        if there := present(value):
            put(target, wire_key, (written[-1] if written else Entry(value))._replace(value=value), there)


def open_ended(body: Record) -> Record:
    """The body of a request whose other parts are unknown."""
    body.rest.append((ALWAYS, Unknown(None)))
    return body


def made_by(value: Value, is_maker: Callable[[str], object]) -> list[tuple[Guard, Unknown, Arguments]]:
    """For each thing that a value can be, the call of a library's function or class that it comes from."""
    return [
        (guard, link, link.arguments)
        for guard, option in options(value)
        if type(option) is Unknown
        for link in option.ancestry()
        if link.arguments and is_maker(link.name)
    ]


def when_of(found: list[tuple[Guard, Unknown, Arguments]]) -> Guard:
    return any_of(guard for guard, _, _ in found)
