"""Calls into code that cannot be seen, and the calls that it may make back."""

from msgspec.structs import replace

from compactlint.interp.attributes import followed
from compactlint.interp.following import leads_to_focus
from compactlint.interp.guards import ALWAYS, assumption
from compactlint.interp.invocation import invoke_decorated, unknown_arguments
from compactlint.interp.machine import Machine
from compactlint.interp.operations import identity
from compactlint.interp.scopes import Closure
from compactlint.interp.taints import UNDECODED
from compactlint.interp.trace import Action
from compactlint.interp.values import (
    Arguments,
    Record,
    Thunk,
    Unknown,
    Value,
    listing,
    now,
    reachable,
    taints_in,
)
from compactlint.semantic import guesses


def call_external(machine: Machine, callee: Unknown, arguments: Arguments) -> Value:
    if guesses.DISPLAYS.search(callee.name):
        return Unknown(arguments.span)
    result = result_of(machine, callee, arguments)
    machine.log(Action.ESCAPE, result, listing(arguments.span, *arguments.values), arguments.span, callee.name)
    return _run_callbacks(machine, callee, arguments) or machine.observer.escape(result, arguments) or result


def result_of(machine: Machine, callee: Unknown, arguments: Arguments) -> Unknown:
    """The result of external code. Given the same plain arguments, it is taken to give the same result."""
    plain = (
        not arguments.keywords.entries and not containers_among(arguments) and not guesses.VARIES.search(callee.name)
    )
    key = ("()", *map(identity, arguments.positional))
    if plain and key in callee.facts.derived:
        return callee.facts.derived[key]
    result = callee.child("()", arguments.span, arguments=arguments)
    result.taints |= taints_in(*arguments.values)
    result.sources = [(held, False) for held in arguments.containers if type(held) is not Record]
    if callee.thunk.follow:
        result.thunk = Thunk(lambda: machine.call(followed(callee), arguments))
    if plain:
        callee.facts.derived[key] = result
    return result


def _run_callbacks(machine: Machine, callee: Unknown, arguments: Arguments) -> Value | None:
    """External code may call the functions that it is given. A retry wrapper's result is its callback's."""
    first = arguments.get(0)
    if type(first) is Unknown and arguments.keywords.entries and machine.observer.matters(arguments.keywords):
        forwarded = replace(arguments, positional=arguments.positional[1:])
        if result := machine.observer.intercept(first, forwarded):
            return result
    passed_on = frozenset(taint for taint in callee.taints if taint.kind.reaches_callbacks)
    answer = None
    for closure in [value for value in reachable(*_literals(arguments)) if type(value) is Closure]:
        is_inline = arguments.span.covers(closure.function.span)
        if leads_to_focus(machine, closure) or (is_inline and machine.observer.is_tracking()):
            given = unknown_arguments(arguments.span, Unknown(arguments.span, passed_on))
            with machine.only(assumption() if closure is not first else ALWAYS):
                result = call_back(machine, closure, given, returns_here=is_inline and closure is first)
            answer = result if closure is first and machine.observer.matters(result) else answer
    return answer


def call_back(machine: Machine, closure: Closure, arguments: Arguments, *, returns_here: bool = False) -> Value:
    """Call a function as external code would: with its result leaving our sight, and again if the observer asks."""
    since = now()
    with machine.only(ALWAYS):
        result = invoke_decorated(machine, closure, arguments)
        if not returns_here:
            machine.log(Action.RETURN, result, result, result.span or closure.function.span, closure.function.name)
    if not returns_here and (again := machine.observer.another_round(since)):
        with machine.only(again):
            invoke_decorated(machine, closure, arguments)
    return result


def _literals(arguments: Arguments) -> list[Value]:
    """The arguments that are functions, or that were written in the call itself."""
    values = arguments.values
    return [v for v in values if type(v) is Closure or (type(v) is Record and v.span and arguments.span.covers(v.span))]


def containers_among(arguments: Arguments) -> list[Value]:
    return [held for held in arguments.containers if type(held) is not Unknown or held.has_taint(UNDECODED)]
