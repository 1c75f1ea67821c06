"""Decides what a call means: the project's own code, a built-in, a known client, or code that cannot be seen."""

import re
from collections.abc import Callable
from functools import partial

from compactlint.analysis import classes, limits, outline
from compactlint.analysis.attributes import attribute, followed
from compactlint.analysis.expressions import build_record
from compactlint.analysis.guards import ALWAYS, NEVER, assumption
from compactlint.analysis.invocation import invoke, invoke_decorated, unknown_arguments
from compactlint.analysis.library import registry
from compactlint.analysis.machine import Machine, handles
from compactlint.analysis.marks import REPLY_KINDS, Kind, Mark
from compactlint.analysis.modules import follow_or_postpone
from compactlint.analysis.operations import identity
from compactlint.analysis.scopes import ClassValue, Closure, Instance, Super
from compactlint.analysis.sequences import copy_items, is_exact, settled
from compactlint.analysis.trace import Action
from compactlint.analysis.values import (
    ABSENT,
    Arguments,
    Choice,
    Items,
    Native,
    Record,
    Unknown,
    Value,
    containers,
    is_nothing,
    listing,
    marks_in,
    now,
    reachable,
    unknown_from,
)
from compactlint.syntax import ir

_DISPLAY = re.compile(r"_?(p?print\w*|debug|info|warn|warning|error|exception|critical|trace|log|s?echo|display)")
_IMPURE = re.compile(r"(input|question|prompt|read\w*|recv\w*|receive\w*|next|ask|random|auto|uuid4|now|time|pop)$")
_REQUEST_WORDS = re.compile(
    r"beta|header|edit|context_?management|clear_?at|trigger|keep|instructions|retry|attempt|\*\*|\.\.\.\w"
    r"|(create|stream|post|fetch|send|invoke|call)\w*\(",
    re.IGNORECASE,
)
_EXITS = ("sys.exit", "exit", "quit", "process.exit", "os._exit")


@handles(ir.Call)
def _call(machine: Machine, node: ir.Call) -> Value:
    callee = node.callee
    if _DISPLAY.fullmatch(outline.last_name(callee)) and not isinstance(callee, ir.Call):
        # Whatever is shown or logged goes no further.
        _evaluate_arguments(machine, node)
        return Unknown(node.span)
    if not isinstance(callee, ir.Attribute):
        return call(machine, machine.evaluate(callee), _evaluate_arguments(machine, node))
    receiver = machine.evaluate(callee.owner)
    arguments = _evaluate_arguments(machine, node)
    if callee.name == "concat" and type(receiver) is Choice and containers(receiver):
        # One list with conditional elements, where a list for each alternative would double with every `if`.
        receiver = copy_items(machine, node.span, receiver)
    return machine.each(receiver, lambda option: call_method(machine, option, callee, arguments))


def _evaluate_arguments(machine: Machine, node: ir.Call) -> Arguments:
    positional, is_open = [], False
    for argument in node.arguments:
        if not isinstance(argument, ir.Spread):
            positional.append(machine.evaluate(argument))
        elif type(spread := machine.evaluate(argument.value)) is Items and is_exact(settled(spread, machine.when)):
            positional += [item.value for item in settled(spread, machine.when)]
        else:
            positional.append(registry.Splat(spread))
            is_open = True
    keywords = build_record(machine, node.keywords, node.span) if node.keywords else Record(node.span, machine.when)
    return Arguments(positional, keywords, node.span, is_open, node.callee.span)


def call_method(machine: Machine, receiver: Value, node: ir.Attribute, arguments: Arguments) -> Value:
    name = node.name
    if is_nothing(receiver):
        return ABSENT
    if type(receiver) is Unknown:
        if f"{receiver.name}.{name}" in registry.FUNCTIONS:
            return call(machine, attribute(machine, receiver, name, node.span), arguments)
        if receiver.follow and (name in machine.focus or machine.observer.matters(*arguments.values)):
            resolved = followed(receiver)
            if resolved is not receiver and not (type(resolved) is Unknown and resolved.name[0] == "?"):
                return machine.each(resolved, lambda option: call_method(machine, option, node, arguments))
    is_own = isinstance(receiver, Record) and (type(receiver) is Instance or _is_callable_entry(receiver, name))
    if not is_own and (result := registry.call_method(machine, receiver, name, arguments)) is not None:
        return result
    method = attribute(machine, receiver, name, node.span)
    is_unseen = type(method) is Unknown and method.name[0] == "?"
    if is_unseen or (type(method) is Closure and method.owner and _is_abstract(machine, method, arguments)):
        if type(receiver) is Instance and (result := registry.call_method(machine, receiver, name, arguments)):
            return result
        if owner := _likely_owner(machine, receiver, name, arguments):
            machine.is_guessing = True
            method = attribute(machine, classes.stand_in(machine, owner), name, node.span)
        elif not is_unseen:
            method = Unknown(node.span, name=f"?.{name}")
    elif method is ABSENT:
        method = unknown_from(node.span, receiver).child(f".{name}", node.span)
    return call(machine, method, arguments)


def _is_callable_entry(receiver: Record, name: str) -> bool:
    return name in receiver.entries and isinstance(receiver.entries[name].value, Closure | Native | ClassValue)


def _is_abstract(machine: Machine, method: Closure, arguments: Arguments) -> bool:
    is_needed = method.function.name in machine.focus or machine.observer.matters(*arguments.values)
    return is_needed and outline.is_abstract(method.function)


def _likely_owner(machine: Machine, receiver: Value, name: str, arguments: Arguments) -> ClassValue | None:
    """The class behind an interface: the one that we came from, or the only one with such a method."""
    if name in machine.likely_owners:
        return machine.likely_owners[name]()
    if not machine.observer.matters(*containers_among(arguments)) or machine.followed > limits.FOLLOWED_TEXT:
        return None
    declared = (
        receiver.of.node.name if type(receiver) is Instance else receiver.declared if type(receiver) is Unknown else ""
    )
    found = machine.program.definers(name, declared.rpartition(".")[2], arguments.span.source)
    return classes.class_named(machine, *found[0]) if len(found) == 1 else None


def containers_among(arguments: Arguments) -> list[Value]:
    values = [*arguments.positional, *(entry.value for entry in arguments.keywords.entries.values())]
    return [held for value in values for held in containers(value) if type(held) is not Unknown or _is_undecoded(held)]


def _is_undecoded(value: Value) -> bool:
    return any(mark.kind is Kind.UNDECODED for mark in value.marks)


def call(machine: Machine, callee: Value, arguments: Arguments) -> Value:
    if arguments.is_open and any(type(value) is registry.Splat for value in arguments.positional):
        fixed = [value for value in arguments.positional if type(value) is not registry.Splat]
        unseen = [value.value for value in arguments.positional if type(value) is registry.Splat]
        is_own = isinstance(callee, Closure | ClassValue)
        arguments = arguments._replace(positional=fixed if is_own else [*fixed, unknown_from(arguments.span, *unseen)])
    return machine.each(callee, lambda option: _call_one(machine, option, arguments))


def _call_one(machine: Machine, callee: Value, arguments: Arguments) -> Value:
    if type(callee) is Closure and callee.is_undecorated:
        return invoke(machine, callee, arguments)
    if type(callee) is Closure:
        run = partial(invoke_decorated, machine, callee, arguments)
        return _follow(machine, callee.function, run, arguments, has_reply=classes.holds_reply(machine, callee))
    if type(callee) is ClassValue:
        return _follow(machine, callee.node, partial(classes.instantiate, machine, callee, arguments), arguments)
    if type(callee) is Native:
        return callee.run(arguments)
    if type(callee) is Super:
        if arguments.span.source.language.is_python:
            return callee
        return call(machine, attribute(machine, callee, "__init__", arguments.span), arguments)
    if type(callee) is Instance:
        return call(machine, attribute(machine, callee, "__call__", arguments.span), arguments)
    if type(callee) is not Unknown:
        return Unknown(arguments.span)
    if callee.resolved:
        return call(machine, callee.resolved, arguments)
    if callee.follow and _is_handed_something(machine, arguments) and (found := followed(callee)) is not callee:
        return call(machine, found, arguments)
    if callee.name in _EXITS:
        machine.when = NEVER
        return ABSENT
    if function := registry.FUNCTIONS.get(callee.name):
        return function(machine, arguments) or _call_unseen(machine, callee, arguments)
    return machine.observer.intercept(callee, arguments) or _call_unseen(machine, callee, arguments)


def _follow(
    machine: Machine,
    node: ir.Function | ir.Class,
    run: Callable[[], Value],
    arguments: Arguments,
    *,
    has_reply: bool = False,
) -> Value:
    """Code that leads to a feature always runs. Other code runs while it is cheap or needed, and within a budget."""
    size = classes.span_length(node.span)
    cost = size if isinstance(node, ir.Function) else min(size, limits.EAGER_TEXT // 2)
    is_local = any(function.span.covers(node.span) for function in machine.stack)
    if is_local or node.name in machine.focus or (cost == size and machine.program.is_hot(node.span)):
        return run()
    if machine.followed <= limits.FOLLOWED_TEXT and (has_reply or _is_worth_following(machine, node, arguments)):
        machine.followed += cost if node not in machine.entered else cost // 4
        since, result = now(), _within_budget(machine, node, run, arguments, limits.HANDLER_STEPS)
        return machine.observer.lost_in(node.name, arguments, since, result) or result
    steps = limits.WANTED_STEPS if arguments.span in machine.program.wanted else limits.HELPER_STEPS
    before, budgeted = machine.when, partial(_within_budget, machine, node, run, arguments, steps)
    result = follow_or_postpone(machine, arguments.span, cost, budgeted, arguments.span, marks_in(*arguments.values))
    if machine.when:
        machine.when = before  # what an incidental helper raises is not worth carrying along
    return (
        _pass_over(machine, node, result, arguments)
        if type(result) is Unknown and result.follow is budgeted
        else result
    )


def _within_budget(
    machine: Machine, node: ir.Function | ir.Class, run: Callable[[], Value], arguments: Arguments, steps: int
) -> Value:
    too_costly = machine.program.too_costly
    if (node, steps) not in too_costly and (result := machine.attempt(run, steps)) is not None:
        return result
    too_costly.add((node, steps))
    marks = marks_in(*arguments.values) | {Mark(Kind.POSTPONED, arguments.span)}
    return _pass_over(machine, node, Unknown(arguments.span, marks), arguments)


def _pass_over(machine: Machine, node: ir.Function | ir.Class, result: Unknown, arguments: Arguments) -> Value:
    """Treat the project's own code as unseen."""
    result.name = f"?.{node.name}()"
    machine.has_skipped_handler |= any(mark.kind in (Kind.SUMMARY, Kind.PASS_COUNT) for mark in result.marks)
    result.sources = [(held, False) for value in arguments.values for held in containers(value)]
    machine.log(Action.ESCAPE, result, arguments_as_value(arguments), arguments.span, result.name)
    return machine.observer.hand_over(result, arguments) or result


def _is_worth_following(machine: Machine, node: ir.Function | ir.Class, arguments: Arguments) -> bool:
    """Anything may lose a reply's block, but a long function that names no part of a request only passes one by."""
    has_reply = any(mark.kind in REPLY_KINDS for mark in marks_in(*arguments.values))
    if not _is_handed_something(machine, arguments):
        return has_reply and node in machine.entered
    is_short = classes.span_length(node.span) < limits.SHORT_FUNCTION
    return has_reply or is_short or isinstance(node, ir.Class) or _REQUEST_WORDS.search(node.span.text) is not None


def _is_handed_something(machine: Machine, arguments: Arguments) -> bool:
    """Whether a call is given a config, a reply, or a callback from code that has one."""
    callbacks = [value for value in arguments.positional if type(value) is Closure]
    is_running = any(function.span.covers(one.function.span) for one in callbacks for function in machine.stack)
    return (
        is_running
        or any(leads_to_feature(machine, one) for one in callbacks)
        or machine.observer.matters(*arguments.values)
    )


def arguments_as_value(arguments: Arguments) -> Items:
    return listing(arguments.span, *arguments.values)


def _call_unseen(machine: Machine, callee: Unknown, arguments: Arguments) -> Value:
    result = result_of(machine, callee, arguments)
    machine.log(Action.ESCAPE, result, arguments_as_value(arguments), arguments.span, callee.name)
    return _run_callbacks(machine, callee, arguments) or machine.observer.hand_over(result, arguments) or result


def result_of(machine: Machine, callee: Unknown, arguments: Arguments) -> Unknown:
    """The result of unseen code. Given the same plain arguments, it is taken to give the same result."""
    plain = not arguments.keywords.entries and not containers_among(arguments) and not _IMPURE.search(callee.name)
    key = ("()", *map(identity, arguments.positional))
    if plain and key in callee.derived:
        return callee.derived[key]
    result = callee.child("()", arguments.span)
    result.arguments = arguments
    result.marks |= marks_in(*arguments.values)
    given = [*arguments.positional, *(entry.value for entry in arguments.keywords.entries.values())]
    result.sources = [(held, False) for value in given for held in containers(value) if type(held) is not Record]
    if callee.follow:
        result.follow = lambda: call(machine, followed(callee), arguments)
    if plain:
        callee.derived[key] = result
    return result


def _run_callbacks(machine: Machine, callee: Unknown, arguments: Arguments) -> Value | None:
    """Unseen code may call the functions that it is given. A retry wrapper's result is its callback's."""
    first = arguments.get(0)
    if type(first) is Unknown and arguments.keywords.entries and machine.observer.matters(arguments.keywords):
        forwarded = arguments._replace(positional=arguments.positional[1:])
        if result := machine.observer.intercept(first, forwarded):
            return result
    passed_on = frozenset(mark for mark in callee.marks if mark.kind is Kind.UNDECODED or mark.kind not in REPLY_KINDS)
    answer = None
    for closure in [value for value in reachable(*_literals(arguments)) if type(value) is Closure]:
        is_inline = arguments.span.covers(closure.function.span)
        if leads_to_feature(machine, closure) or (is_inline and machine.observer.expects_reply()):
            given = unknown_arguments(arguments.span, Unknown(arguments.span, passed_on))
            with machine.only(assumption() if closure is not first else ALWAYS):
                result = call_back(machine, closure, given, returns_here=is_inline and closure is first)
            answer = result if closure is first and machine.observer.matters(result) else answer
    return answer


def call_back(machine: Machine, closure: Closure, arguments: Arguments, *, returns_here: bool = False) -> Value:
    """Call a function as unseen code would: with its result leaving our sight, and again if it holds a chat."""
    since = now()
    with machine.only(ALWAYS):
        result = invoke_decorated(machine, closure, arguments)
        if not returns_here:
            machine.log(Action.RETURN, result, result, result.span or closure.function.span, closure.function.name)
    if not returns_here and machine.observer.wants_another_turn(since):
        with machine.only(ALWAYS):
            invoke_decorated(machine, closure, arguments)
    return result


def _literals(arguments: Arguments) -> list[Value]:
    """The arguments that are functions, or that were written in the call itself."""
    values = arguments.values
    return [v for v in values if type(v) is Closure or (type(v) is Record and v.span and arguments.span.covers(v.span))]


def leads_to_feature(machine: Machine, closure: Closure) -> bool:
    span = closure.function.span
    text = span.text
    return machine.program.is_hot(span) or any(name in text for name in machine.focus)
