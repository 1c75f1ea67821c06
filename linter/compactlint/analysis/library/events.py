"""Event emitters: an `emit` that carries a reply calls the listeners of that name in connected code."""

from compactlint.analysis import limits, outline
from compactlint.analysis.guards import ALWAYS
from compactlint.analysis.library.registry import method
from compactlint.analysis.machine import Machine
from compactlint.analysis.modules import scope_of
from compactlint.analysis.scopes import Instance
from compactlint.analysis.values import Arguments, Unknown, Value, string_of
from compactlint.syntax import ir
from compactlint.syntax.words import occurrences

_SUBSCRIBES = ("on", "once", "addListener", "add_listener", "subscribe")


@method((Unknown, Instance), "emit")
def _emit(machine: Machine, emitter: Value, arguments: Arguments) -> None:
    name, source, program = string_of(arguments.get(0)), arguments.span.source, machine.program
    if not name or not machine.observer.matters(*arguments.positional[1:]):
        return
    holders = program.holding(name, source)
    for path in holders if len(holders) <= limits.CANDIDATE_FILES else ():
        module = program.files.module(path)
        for listener in _listeners(module, name) if module else ():
            assert module
            if program.are_connected(path, source.path) or program.imported_by(path) & program.imported_by(source.path):
                with machine.elsewhere(scope_of(machine, module)):
                    callback = machine.evaluate(listener)
                with machine.only(ALWAYS):
                    machine.apply(callback, arguments.span, *arguments.positional[1:])


def _listeners(module: ir.Module, name: str) -> list[ir.Node]:
    text = module.source.text
    places = [place for place in occurrences(name, outline.whole(module)) if text[place.start - 2] == "("]
    calls = [path[-2] for place in places if len(path := ir.path_to(module.body, place)) > 1]
    return [
        call.arguments[1]
        for call in calls
        if isinstance(call, ir.Call) and outline.last_name(call) in _SUBSCRIBES and len(call.arguments) == 2
    ]
