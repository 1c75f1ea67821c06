"""Runs statements. Leaving a path, by `return`, `break` or `raise`, takes its condition out of `machine.when`."""

from collections.abc import Callable
from functools import partial
from itertools import takewhile

from compactlint.interp.attributes import assign, store
from compactlint.interp.expressions import combine, test
from compactlint.interp.guards import ALWAYS, NEVER, Guard, any_of, assumption, fresh
from compactlint.interp.invocation import typed
from compactlint.interp.machine import Machine, handles
from compactlint.interp.mappings import merge, note_change
from compactlint.interp.operations import concatenate, equal, is_textual
from compactlint.interp.scopes import Scope
from compactlint.interp.sequences import extend, remove_at, walk
from compactlint.interp.trace import Action
from compactlint.interp.values import (
    ABSENT,
    Container,
    Items,
    Known,
    Record,
    Text,
    Unknown,
    Value,
    containers,
    either,
    now,
    options,
    unknown_from,
)
from compactlint.semantic import outline
from compactlint.semantic.effects import target_names
from compactlint.semantic.index import summary_of
from compactlint.syntax import ir

_CHANGES = (Action.REPLACE, Action.WRITE)


@handles(ir.Assign)
def _assign(machine: Machine, node: ir.Assign) -> Value:
    if node.value is None:
        if node.span.family.has_undefined:
            assign(machine, node.target, ABSENT, node.binding)
        return ABSENT
    if node.operator:
        return _update(machine, node, node.operator, node.value)
    if isinstance(node.value, ir.Binary) and outline.is_same(node.value.left, node.target):
        return _update(machine, node, node.value.operator, node.value.right)
    value = machine.evaluate(node.value)
    if type(value) is Unknown and node.annotation and value.name[0] == "?" and not value.thunk.follow:
        value = typed(machine, value, node.annotation, machine.scope, node)
    assign(machine, node.target, value, node.binding, node.value.span)
    return value


def _update(machine: Machine, node: ir.Assign, symbol: str, operand: ir.Node) -> Value:
    old, change = machine.evaluate(node.target), machine.evaluate(operand)
    kinds = {type(container) for container in containers(old) + containers(change)}
    if symbol in ("+", "|") and kinds & {Items, Record} and node.operator:

        def grow(target: Value) -> Value:
            if isinstance(target, Container) and Items in kinds:
                extend(machine, target, change, node.span)
            elif isinstance(target, Container):
                merge(target, change, machine.when.given(target.born))
                note_change(machine, target)
            return target

        if not _holds_tuple(old):
            return machine.each(old, grow)
    if symbol in ("+", "-"):
        machine.log(
            Action.ACCUMULATE, old, change, node.span, node.target.name if isinstance(node.target, ir.Attribute) else ""
        )
    if symbol == "+" and type(change) is Unknown and len(options(old)) > 2 and is_textual(old):
        value: Value = Text(((ALWAYS, unknown_from(node.span, old, change)),), node.span)  # one option, not many
    elif symbol == "+" and machine.looping_since >= 0 and is_textual(old):
        value = concatenate([(ALWAYS, old), (ALWAYS, change), (~assumption(), unknown_from(node.span))], node.span)
    else:
        value = combine(machine, symbol, old, change, node.span)
        if _is_counter(value):
            value = unknown_from(node.span, value)
        elif machine.looping_since >= 0 and not containers(value):
            value = either(assumption(), value, Unknown(node.span))  # it may have been changed on earlier rounds
    assign(machine, node.target, value, node.binding)
    return value


def _is_counter(value: Value) -> bool:
    """Widening: a number that is changed on many paths is not worth an alternative for each."""
    return (
        len(found := options(value)) > 2
        and not is_textual(value)
        and all(type(one) in (Known, Unknown) for _, one in found)
    )


def _holds_tuple(value: Value) -> bool:
    """`+=` on a tuple makes a new one, and leaves whatever shares the old one alone."""
    return any(held.is_tuple for held in containers(value) if type(held) is Items)


@handles(ir.Delete)
def _delete(machine: Machine, node: ir.Delete) -> Value:
    target = node.target
    if isinstance(target, ir.Slice):
        assign(machine, target, Items(node.span), ir.Binding.FUNCTION)
    elif isinstance(target, ir.Index):
        owner, key = machine.evaluate(target.owner), machine.evaluate(target.key)
        for guard, container in options(owner):
            with machine.only(guard):
                if type(container) is Items:
                    remove_at(machine, container, key, node.span, position=key)
                else:
                    store(machine, container, key, ABSENT, node.span)
    elif isinstance(target, ir.Attribute):
        assign(machine, target, ABSENT, ir.Binding.FUNCTION)
    return ABSENT


def _run_block(machine: Machine, body: ir.Body, when: Guard) -> Guard:
    """Run statements under a condition, and say under which they reach their end."""
    machine.when = when
    if body and when:
        outer = machine.scope
        if body[0].span.family.has_block_scope:
            machine.scope = Scope(outer, when, is_block=True)
        machine.execute(body)
        machine.scope = outer
    return machine.when


def _rejoined(before: Guard, after: Guard) -> Guard:
    """Where no path has left for good, the condition that a statement was entered with is the simpler spelling."""
    return before if before.implies(after) else after


@handles(ir.Block)
def _block(machine: Machine, node: ir.Block) -> Value:
    _run_block(machine, node.body, machine.when)
    return ABSENT


@handles(ir.If)
def _if(machine: Machine, node: ir.If) -> Value:
    holds = test(machine, node.test)
    before = machine.when
    arms = before & holds, before & ~holds
    ends = _run_block(machine, node.then, arms[0]), _run_block(machine, node.otherwise, arms[1])
    machine.when = before if ends == arms else ends[0] | ends[1]
    return ABSENT


@handles(ir.Switch)
def _switch(machine: Machine, node: ir.Switch) -> Value:
    subject, frame = machine.evaluate(node.subject), machine.frames[-1]
    before, unmatched, matches = machine.when, ALWAYS, []
    for case in node.cases:
        label = machine.evaluate(case.test) if case.test else None
        matches.append(unmatched & equal(subject, label) if label else NEVER)
        unmatched &= ~matches[-1]
        if label:
            machine.log(Action.COMPARE, subject, label, node.subject.span)
    outer_breaks, frame.broken, falling = frame.broken, NEVER, NEVER
    for case, match in zip(node.cases, matches, strict=True):
        falling = _run_block(machine, case.body, falling | before & (match if case.test else unmatched))
    skipped = before & unmatched if all(case.test for case in node.cases) else NEVER
    machine.when, frame.broken = falling | frame.broken | skipped, outer_breaks
    return ABSENT


def _iterate(machine: Machine, body: ir.Body, runs: Guard, begin: Callable[[], None] | None = None) -> Guard:
    """Run a loop's body once. Afterwards `machine.when` is where the loop goes on; the result is where it broke."""
    frame, outer, before = machine.frames[-1], machine.scope, machine.when
    saved = frame.broken, frame.continued
    frame.broken = frame.continued = NEVER
    machine.when = start = before & runs
    machine.scope = Scope(outer, start, is_block=True)
    if start:
        if begin:
            begin()
        machine.execute(body)
    machine.scope = outer
    ended = machine.when | frame.continued
    broken = frame.broken
    machine.when = before if ended is start else ended | before & ~runs
    frame.broken, frame.continued = saved
    return broken


def _forget_counters(machine: Machine, body: ir.Body) -> None:
    """A loop of unknown length runs once here, so what it rebinds may already have changed on an earlier round."""
    for node in outline.statements(body):
        if isinstance(node, ir.Assign) and isinstance(node.target, ir.Name) and node.binding is not ir.Binding.BLOCK:
            name = node.target.name
            holder = machine.scope.find(name)
            old = holder.variables[name] if holder else None
            if holder and type(old) is Known and isinstance(old.value, int | float):
                holder.variables[name] = either(assumption(), old, Unknown(node.span))


@handles(ir.For)
def _for(machine: Machine, node: ir.For) -> Value:
    iterable, breaks = machine.evaluate(node.iterable), []
    grown, started = len(machine.events[Action.ADD]), now()
    for item in walk(machine, iterable, node.iterable.span):

        def bind(element: Value = item.value) -> None:
            assign(machine, node.target, element, node.binding)

        if item.is_many:
            _forget_counters(machine, node.body)
        since, attempts = now(), len(machine.failures)
        breaks.append(_iterate(machine, node.body, item.guard, bind))
        if item.is_many and (again := _goes_round(machine, since, attempts, item.guard)):
            another = unknown_from(node.iterable.span, item.value) if type(item.value) is Unknown else item.value
            breaks.append(_iterate(machine, node.body, item.guard & again, partial(bind, another)))
        if not item.is_many and machine.when and _only_retries(machine, since, attempts) and _only_paces_retries(node):
            break
        if item.is_many and breaks[-1]:
            machine.when &= ~item.guard | ~assumption()  # ordinarily it goes on until it breaks
    _note_sources(machine, iterable, grown, started)
    machine.when = _run_block(machine, node.otherwise, machine.when) | any_of(breaks)
    return ABSENT


def _only_paces_retries(loop: ir.For) -> bool:
    """Whether only handlers read a loop's variable, as in `for delay in (1, 4, 15)`, so that each attempt is alike."""
    others = (one for node in loop.body for one in ((*node.body, *node.final) if isinstance(node, ir.Try) else [node]))
    return all(summary_of(node).names.isdisjoint(target_names(loop.target)) for node in others)


def _goes_round(machine: Machine, since: int, attempts: int, ran: Guard) -> Guard:
    """When another round would show what becomes of a tracked value. One that only retries would not."""
    if not machine.when or not (again := machine.observer.another_round(since)):
        return NEVER
    with machine.only(ran):
        is_retry = _only_retries(machine, since, attempts)
    return NEVER if is_retry else again


def _only_retries(machine: Machine, since: int, attempts: int) -> bool:
    """Whether a loop goes on only after a failure, whose handling changed no more than a number."""
    if not machine.is_retrying(attempts):
        return False
    logs = (takewhile(lambda event: event.time > since, reversed(machine.events[kind])) for kind in _CHANGES)
    changes = (event for log in logs for event in log if not _is_incidental(event.value))
    return not any(event.when.implies(failed) for event in changes for failed in machine.failures[attempts:])


def _is_incidental(value: Value) -> bool:
    """A count, a delay or an exception, as against a new name or new options."""
    known = (one for _, one in options(value) if type(one) is not Unknown)
    return all(type(one) is Known and type(one.value) in (int, float) for one in known)


def _note_sources(machine: Machine, iterable: Value, first_event: int, started: int) -> None:
    """A list that a loop fills is made from what the loop walks."""
    filled = {event.subject for event in machine.events[Action.ADD][first_event:]}
    for target in filled:
        if type(target) is Items and target.created < started and target not in machine.shared:
            target.sources += [(source, False) for source in containers(iterable) if source is not target]


@handles(ir.While)
def _while(machine: Machine, node: ir.While) -> Value:
    _forget_counters(machine, (*node.body, *node.step))
    outer_loop, before, broken = machine.looping_since, machine.when, NEVER
    machine.looping_since = now()
    breaks, again, going_on = NEVER, ALWAYS, NEVER
    for rounds_left in (1, 0):
        since, attempts = now(), len(machine.failures)
        going_on |= machine.when & ~again
        machine.when &= again
        runs = test(machine, node.test)
        skipped = machine.when & ~runs
        machine.when &= runs
        broken = _iterate(machine, node.body, ALWAYS) | _iterate(machine, node.step, ALWAYS)
        breaks |= skipped | broken
        if not rounds_left or not (again := _goes_round(machine, since, attempts, ALWAYS)):
            break
    machine.looping_since = outer_loop
    # Later rounds are not run, so a path that would go round again leaves too; if others break, not ordinarily.
    going_on |= machine.when
    machine.when = _rejoined(before, breaks | (going_on & ~assumption() if broken else going_on))
    if node.otherwise:
        with machine.only(fresh()):
            machine.execute(node.otherwise)
    return ABSENT


@handles(ir.Try)
def _try(machine: Machine, node: ir.Try) -> Value:
    before, frame = machine.when, machine.frames[-1]
    succeeds = machine.may_fail() if node.handlers else ALWAYS
    ended = _run_block(machine, node.body, before & succeeds)
    unhandled = before & ~succeeds
    for handler in node.handlers:
        catches = fresh() if handler is not node.handlers[-1] else ALWAYS
        ended |= _run_block(machine, handler.body, unhandled & catches)
        unhandled &= ~catches
    exits = frame.broken, frame.continued
    machine.when = ended & _run_block(machine, node.final, before) if node.final else ended
    frame.broken, frame.continued = exits
    return ABSENT


@handles(ir.Return)
def _return(machine: Machine, node: ir.Return) -> Value:
    value = machine.evaluate(node.value) if node.value else Known(None)
    if machine.when:
        machine.frames[-1].returns.append((machine.when, value))
    machine.when = NEVER
    return ABSENT


@handles(ir.Raise, ir.Break, ir.Continue)
def _leave(machine: Machine, node: ir.Node) -> Value:
    frame = machine.frames[-1]
    if isinstance(node, ir.Break):
        frame.broken |= machine.when
    elif isinstance(node, ir.Continue):
        frame.continued |= machine.when
    elif isinstance(node, ir.Raise) and node.value:
        machine.evaluate(node.value)
    machine.when = NEVER
    return ABSENT
