"""Code that calls listeners: an emitter's `emit`, with the listeners in connected code, and a stream's parser."""

from collections.abc import Iterator
from functools import lru_cache

from compactlint.base import budgets
from compactlint.base.source import Source
from compactlint.interp.guards import ALWAYS
from compactlint.interp.machine import Machine
from compactlint.interp.mappings import stored
from compactlint.interp.modules import scope_of
from compactlint.interp.scopes import Instance
from compactlint.interp.stdlib.registry import function, method
from compactlint.interp.streams import events_in
from compactlint.interp.values import ABSENT, Arguments, Known, Native, Record, Unknown, Value, record, string_of
from compactlint.semantic import outline
from compactlint.semantic.program import Program
from compactlint.syntax import ir
from compactlint.syntax.navigation import path_to
from compactlint.syntax.words import occurrences

_SUBSCRIBES = ("on", "once", "addListener", "add_listener", "subscribe")


@method((Unknown, Instance), "emit")
def _emit(machine: Machine, emitter: Value, arguments: Arguments) -> None:
    name, payload = string_of(arguments.get(0)), arguments.positional[1:]
    if not name or not machine.observer.matters(*payload):
        return
    for module, listener in _connected_listeners(machine.program, name, arguments.span.source):
        with machine.elsewhere(scope_of(machine, module)):
            callback = machine.evaluate(listener)
        with machine.only(ALWAYS):
            machine.apply(callback, arguments.span, *payload)


@function("eventsource-parser.createParser")
def _event_parser(machine: Machine, arguments: Arguments) -> Value:
    given = arguments.get(0)
    listener = stored(given, "onEvent") if isinstance(given, Record) else given

    def feed(fed: Arguments) -> Value:
        for when, name, data in events_in(fed.get(0)):
            with machine.only(when):
                machine.apply(listener, fed.span, record(None, type=Known("event"), event=name, data=data))
        return ABSENT

    return record(arguments.span, feed=Native(feed))


def _connected_listeners(program: Program, name: str, source: Source) -> Iterator[tuple[ir.Module, ir.Node]]:
    holders = program.holding(name, source)
    if len(holders) > budgets.FILES:
        return
    for module in filter(None, map(program.files.module, holders)):
        listeners = _listeners(module, name)
        if listeners and _may_share_emitter(program, module.source.path, source.path):
            yield from ((module, listener) for listener in listeners)


def _may_share_emitter(program: Program, one: str, other: str) -> bool:
    return program.are_connected(one, other) or bool(program.imported_by(one) & program.imported_by(other))


@lru_cache(maxsize=64)
def _listeners(module: ir.Module, name: str) -> list[ir.Node]:
    """The second argument of each call such as `on("name", listener)`."""
    found = []
    for place in occurrences(name, outline.whole(module)):
        match path_to(module.body, place):
            case [*_, ir.Call(arguments=[_, listener]) as call, ir.Constant()] if (
                outline.last_name(call) in _SUBSCRIBES
            ):
                found.append(listener)
    return found
