"""Decides which of the project's own functions are worth running, and how much work each may take."""

import re
from collections.abc import Callable
from functools import partial

from compactlint.base import budgets
from compactlint.interp import classes
from compactlint.interp.machine import Machine
from compactlint.interp.modules import follow_or_defer
from compactlint.interp.scopes import Closure, Instance
from compactlint.interp.taints import REPLY_KINDS, Kind, Taint
from compactlint.interp.trace import Action
from compactlint.interp.values import (
    Arguments,
    Choice,
    Unknown,
    Value,
    containers,
    listing,
    now,
    reachable,
    taints_in,
)
from compactlint.syntax import ir

_REQUEST_WORDS = re.compile(
    r"beta|header|edit|context_?management|clear_?at|trigger|keep|instructions|retry|attempt|\*\*|\.\.\.\w"
    r"|(create|stream|post|fetch|send|invoke|call)\w*\(",
    re.IGNORECASE,
)


def follow_call(
    machine: Machine,
    node: ir.Function | ir.Class,
    run: Callable[[], Value],
    arguments: Arguments,
    *,
    has_reply: bool = False,
) -> Value:
    """Code that leads to a feature always runs. Other code runs while it is cheap or needed, and within a budget."""
    size = classes.span_length(node.span)
    cost = size if isinstance(node, ir.Function) else min(size, budgets.EAGER_TEXT // 2)
    is_local = any(function.span.covers(node.span) for function in machine.stack)
    if is_local or node.name in machine.focus or (cost == size and machine.program.is_hot(node.span)):
        return run()
    if machine.followed <= budgets.FOLLOWED_TEXT and (has_reply or _is_worth_following(machine, node, arguments)):
        machine.followed += cost if node not in machine.entered else cost // 4
        since, result = now(), _within_budget(machine, node, run, arguments, budgets.HANDLER_STEPS)
        return machine.observer.lost_in(node.name, arguments, since, result) or result
    steps = budgets.WANTED_STEPS if arguments.span in machine.program.wanted else budgets.HELPER_STEPS
    before, budgeted = machine.when, partial(_within_budget, machine, node, run, arguments, steps)
    result = follow_or_defer(machine, arguments.span, cost, budgeted, arguments.span, taints_in(*arguments.values))
    if machine.when:
        machine.when = before  # what an incidental helper raises is not worth carrying along
    if type(result) is Unknown and result.follow is budgeted:
        return _pass_over(machine, node, result, arguments)
    return result


def _within_budget(
    machine: Machine, node: ir.Function | ir.Class, run: Callable[[], Value], arguments: Arguments, steps: int
) -> Value:
    too_costly = machine.program.too_costly
    if (node, steps) not in too_costly and (result := machine.attempt(run, steps)) is not None:
        return result
    too_costly.add((node, steps))
    taints = taints_in(*arguments.values) | {Taint(Kind.DEFERRED, arguments.span)}
    return _pass_over(machine, node, Unknown(arguments.span, taints), arguments)


def _pass_over(machine: Machine, node: ir.Function | ir.Class, result: Unknown, arguments: Arguments) -> Value:
    """Treat the project's own code as unseen."""
    result.name, result.is_skipped = f"?.{node.name}()", True
    machine.has_skipped_handler |= any(taint.kind in (Kind.SUMMARY, Kind.PASS_COUNT) for taint in result.taints)
    result.sources = [(held, False) for value in arguments.values for held in containers(value)]
    machine.log(Action.ESCAPE, result, listing(arguments.span, *arguments.values), arguments.span, result.name)
    return machine.observer.hand_over(result, arguments) or result


def _is_worth_following(machine: Machine, node: ir.Function | ir.Class, arguments: Arguments) -> bool:
    """Anything may lose a reply's block, but a long function that names no part of a request only passes one by."""
    has_reply = machine.observer.expects_reply(machine.when) and any(
        taint.kind in REPLY_KINDS for taint in taints_in(*arguments.values)
    )
    if not is_handed_something(machine, arguments):
        return has_reply and node in machine.entered
    if _is_handed_callable(machine, arguments):
        return True
    is_short = classes.span_length(node.span) < budgets.SHORT_FUNCTION
    return has_reply or is_short or isinstance(node, ir.Class) or _REQUEST_WORDS.search(node.span.text) is not None


def is_handed_something(machine: Machine, arguments: Arguments) -> bool:
    """Whether a call is given a config, a reply, or a callback from code that has one."""
    callbacks = [value for value in arguments.positional if type(value) is Closure]
    is_running = any(function.span.covers(one.function.span) for one in callbacks for function in machine.stack)
    return (
        is_running
        or _is_handed_callable(machine, arguments)
        or any(leads_to_feature(machine, one) for one in callbacks)
        or machine.observer.matters(*arguments.values)
    )


def _is_handed_callable(machine: Machine, arguments: Arguments) -> bool:
    """Whether a call is given an object that sends a request when it is itself called."""
    given = (value for value in reachable(*arguments.values) if type(value) is Instance)
    return "__call__" in machine.focus and any(one.of.node.name in machine.focus for one in given)


def leads_to_feature(machine: Machine, closure: Closure) -> bool:
    span = closure.function.span
    text = span.text
    return machine.program.is_hot(span) or any(name in text for name in machine.focus) or _captures(machine, closure)


def _captures(machine: Machine, closure: Closure) -> bool:
    """Whether an inner function calls a configured model that its outer function holds."""
    scope, text = closure.scope.function_scope, closure.function.span.text
    held = (
        value for name, value in scope.variables.items() if isinstance(value, Unknown | Choice) and f"{name}." in text
    )
    return scope.parent is not None and any(map(machine.observer.is_configured, held))
