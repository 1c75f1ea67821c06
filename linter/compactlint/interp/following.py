"""Decides which of the project's own functions are worth running, and how much work each may take."""

from collections.abc import Callable
from functools import partial

from compactlint.base import budgets
from compactlint.interp.machine import Machine
from compactlint.interp.modules import follow_or_defer
from compactlint.interp.scopes import Closure, Instance
from compactlint.interp.taints import DEFERRED, Taint
from compactlint.interp.trace import Action
from compactlint.interp.values import (
    Arguments,
    Thunk,
    Unknown,
    Value,
    containers,
    listing,
    now,
    reachable,
    taints_in,
)
from compactlint.semantic.index import summary_of, uses_any
from compactlint.syntax import ir


def follow_call(
    machine: Machine,
    node: ir.Function | ir.Class,
    run: Callable[[], Value],
    arguments: Arguments,
    *,
    has_tracked: bool = False,
) -> Value:
    """Code that leads to the focus always runs. Other code runs while it is cheap or needed, and within a budget."""
    is_local = any(function.span.covers(node.span) for function in machine.stack)
    if is_local or node.name in machine.focus or (isinstance(node, ir.Function) and machine.program.mentions_in(node)):
        return run()
    if has_tracked or is_handed_something(machine, arguments) or _has_tracked_again(machine, node, arguments):
        since, home = now(), node.span.source.path
        result = _within_budget(machine, node, run, arguments, budgets.CALL_STEPS)
        errors = machine.modules[home].module.errors if home in machine.modules else ()
        machine.program.unread.update((error, None) for error in errors if node.span.covers(error.span))
        return machine.observer.override_result(arguments, since, result) or result
    steps = budgets.CALL_STEPS if arguments.span in machine.wanted else budgets.HELPER_STEPS
    before, budgeted = machine.when, partial(_within_budget, machine, node, run, arguments, steps)
    result = follow_or_defer(machine, arguments.span, budgeted, arguments.span, taints_in(*arguments.values))
    if machine.when:
        machine.when = before  # what an incidental helper raises is not worth carrying along
    if type(result) is Unknown and result.thunk.follow is budgeted:
        return _skip(machine, node, result, arguments)
    return result


def _within_budget(
    machine: Machine, node: ir.Function | ir.Class, run: Callable[[], Value], arguments: Arguments, steps: int
) -> Value:
    too_costly = machine.program.too_costly
    is_affordable = (node, steps) not in too_costly and machine.steps + steps < budgets.STEPS
    if is_affordable and (result := machine.attempt(run, steps)) is not None:
        return result
    too_costly.update([(node, steps)] if is_affordable else ())
    taints = taints_in(*arguments.values) | {Taint(DEFERRED, arguments.span)}
    return _skip(machine, node, Unknown(arguments.span, taints), arguments)


def _skip(machine: Machine, node: ir.Function | ir.Class, result: Unknown, arguments: Arguments) -> Value:
    """Treat the project's own code as external."""
    result.name, result.thunk = f"?.{node.name}()", Thunk(result.thunk.follow, skipped=node)
    result.sources = [(held, False) for value in arguments.values for held in containers(value)]
    machine.log(Action.ESCAPE, result, listing(arguments.span, *arguments.values), arguments.span, result.name)
    return machine.observer.escape(result, arguments) or result


def _has_tracked_again(machine: Machine, node: ir.Function | ir.Class, arguments: Arguments) -> bool:
    """A function that has been followed for one tracked value is followed for those that matter less too."""
    is_known = node in machine.entered and machine.observer.is_tracking(machine.when)
    return is_known and any(taint.kind.is_tracked for taint in taints_in(*arguments.values))


def is_handed_something(machine: Machine, arguments: Arguments) -> bool:
    """Whether a call is given a value that matters, or a callback from code that has one."""
    callbacks = [value for value in arguments.positional if type(value) is Closure]
    is_running = any(function.span.covers(one.function.span) for one in callbacks for function in machine.stack)
    return (
        is_running
        or _is_handed_callable(machine, arguments)
        or any(leads_to_focus(machine, one) for one in callbacks)
        or machine.observer.matters(*arguments.values)
    )


def _is_handed_callable(machine: Machine, arguments: Arguments) -> bool:
    """Whether a call is given an object that leads to the focus when it is itself called."""
    given = (value for value in reachable(*arguments.values) if type(value) is Instance)
    return "__call__" in machine.focus and any(one.of.node.name in machine.focus for one in given)


def leads_to_focus(machine: Machine, closure: Closure) -> bool:
    """Whether a function mentions what is sought, uses a name that leads to it, or captures a value made with it."""
    function = closure.function
    if machine.program.mentions_in(function) or uses_any(function, machine.focus):
        return True
    if closure.scope.parent is None:
        return False
    holders = ((name, closure.scope.find_local(name)) for name in sorted(summary_of(function).names))
    return machine.observer.holds_sought(listing(None, *(scope.variables[name] for name, scope in holders if scope)))
