"""Evaluates expressions other than calls."""

import re

from compactlint.base import budgets
from compactlint.base.families import DATA
from compactlint.base.source import Span
from compactlint.interp.attributes import attribute, index
from compactlint.interp.guards import ALWAYS, Guard
from compactlint.interp.machine import Machine, handles
from compactlint.interp.mappings import add_rest, copy_record, key_of, merge, new_record, put, write
from compactlint.interp.modules import value_in
from compactlint.interp.operations import (
    ARITHMETIC,
    arithmetic,
    boolean,
    compute,
    concatenate,
    derive,
    equal,
    is_null,
    is_textual,
    less,
    truth,
)
from compactlint.interp.scopes import Closure, Frame, Scope
from compactlint.interp.sequences import add, contains, copy_items, extend, new_items, slice_of
from compactlint.interp.stdlib.types import instance_test, is_class, type_name
from compactlint.interp.trace import Action
from compactlint.interp.values import (
    ABSENT,
    LARGEST_NUMBER,
    Entry,
    Item,
    Items,
    Known,
    Record,
    Unknown,
    Value,
    choose,
    containers,
    listing,
    narrow,
    options,
    unknown_from,
)
from compactlint.syntax import ir

_FIRST_ARM = Known(True)
# What a config file's loader replaces: `${NAME}` anywhere; or a whole `$NAME`, `{{ name }}` or `os.environ/NAME`.
_PLACEHOLDER = re.compile(r"\$\{[\w{]|\A(?:\$[A-Z_]\w*|\{\{.*\}\}|os\.environ/\w+)\Z")


@handles(ir.Constant)
def _constant(machine: Machine, node: ir.Constant) -> Value:
    if isinstance(node.value, str) and _PLACEHOLDER.search(node.value) and node.span.family is DATA:
        return Unknown(node.span, name="os.environ[]")
    if isinstance(node.value, str):
        return Known(node.value, node.span, machine.observer.taints_of(node.value))
    if isinstance(node.value, int | float) and not abs(node.value) < LARGEST_NUMBER:
        return Unknown(node.span)
    return Known(node.value, node.span)


@handles(ir.Template)
def _template(machine: Machine, node: ir.Template) -> Value:
    return concatenate([(ALWAYS, machine.evaluate(part)) for part in node.parts], node.span)


@handles(ir.Name)
def _name(machine: Machine, node: ir.Name) -> Value:
    if holder := machine.scope.find(node.name):
        value = value_in(holder, node.name)
        return narrow(value.thunk.resolved or value if type(value) is Unknown else value, machine.when)
    return machine.library("?this" if node.name == "this" else node.name)


@handles(ir.Attribute)
def _attribute(machine: Machine, node: ir.Attribute) -> Value:
    return attribute(machine, machine.evaluate(node.owner), node.name, node.span)


@handles(ir.Index)
def _index(machine: Machine, node: ir.Index) -> Value:
    return index(machine, machine.evaluate(node.owner), machine.evaluate(node.key), node.span)


@handles(ir.Slice)
def _slice(machine: Machine, node: ir.Slice) -> Value:
    owner = machine.evaluate(node.owner)
    lower, upper = (machine.evaluate(bound) if bound else ABSENT for bound in (node.lower, node.upper))
    if node.step:
        return unknown_from(node.span, owner)
    return machine.each(owner, lambda option: slice_of(machine, option, lower, upper, node.span))


@handles(ir.Mapping)
def _mapping(machine: Machine, node: ir.Mapping) -> Value:
    return _once_in_data(machine, node) or build_record(machine, node.entries, node.span)


def _once_in_data(machine: Machine, node: ir.Mapping | ir.Sequence) -> Value | None:
    """Every alias of a YAML anchor is one value, so nested aliases cannot multiply."""
    if node.span.family is not DATA:
        return None
    if node not in machine.data:
        # Data costs time in proportion to its size, so it is not counted against the steps.
        machine.steps -= len(node.entries) * 2 if isinstance(node, ir.Mapping) else len(node.items)
        machine.data[node] = (
            build_record(machine, node.entries, node.span) if isinstance(node, ir.Mapping) else _items(machine, node)
        )
    return machine.data[node]


def build_record(machine: Machine, entries: tuple[ir.Pair | ir.Spread, ...], span: Span) -> Record:
    made = new_record(machine, span)
    for entry in entries:
        if isinstance(entry, ir.Spread):
            merge(made, narrow(machine.evaluate(entry.value), machine.when))
            continue
        key, value = machine.evaluate(entry.key), machine.evaluate(entry.value)
        for guard, option in options(key):
            put(made, key_of(option), Entry(value, entry.key.span, entry.value.span, True, option.taints), guard)
            if type(option) is not Known and len(entries) > 1:
                add_rest(made, unknown_from(span, option), guard)
    return made


@handles(ir.Sequence)
def _sequence(machine: Machine, node: ir.Sequence) -> Value:
    return _once_in_data(machine, node) or _items(machine, node)


def _items(machine: Machine, node: ir.Sequence) -> Items:
    made = new_items(machine, node.span)
    made.is_tuple = node.is_tuple
    for item in node.items:
        if isinstance(item, ir.Spread):
            extend(machine, made, machine.evaluate(item.value), node.span)
        else:
            add(machine, made, Item(ALWAYS, machine.evaluate(item), span=item.span), item.span)
    return made


@handles(ir.Unary)
def _unary(machine: Machine, node: ir.Unary) -> Value:
    if node.operator == "not":
        return boolean(test(machine, node), node.span)
    operand = machine.evaluate(node.operand)
    if node.operator == "typeof":
        return machine.each(operand, type_name)
    return compute((lambda number: -number) if node.operator == "-" else float, node.span, operand, name=node.operator)


@handles(ir.Binary)
def _binary(machine: Machine, node: ir.Binary) -> Value:
    return combine(machine, node.operator, machine.evaluate(node.left), machine.evaluate(node.right), node.span)


def combine(machine: Machine, symbol: str, left: Value, right: Value, span: Span) -> Value:
    kinds = {type(container) for container in containers(left) + containers(right)}
    if symbol == "|" and is_class(right) and (type(left) is Items or is_class(left)):
        # A union, which to `isinstance` is a tuple.
        return copy_items(machine, span, left if type(left) is Items else listing(span, left), listing(span, right))
    if symbol in ("+", "|") and Items in kinds:
        return copy_items(machine, span, left, right)
    if symbol == "|" and Record in kinds:
        merge(made := copy_record(machine, left, span), right)
        return made
    if symbol == "+" and (is_textual(left) or is_textual(right)):
        return concatenate([(ALWAYS, left), (ALWAYS, right)], span)
    if symbol == "/" and is_textual(right):  # a path
        return concatenate([(ALWAYS, left), (ALWAYS, Known("/")), (ALWAYS, right)], span)
    if symbol == "*":
        machine.log(Action.MULTIPLY, left, right, span)
    return arithmetic(symbol, left, right, span) if symbol in ARITHMETIC else derive(symbol, span, left, right)


def test(machine: Machine, node: ir.Node) -> Guard:
    """When an expression is true."""
    return _test(machine, node).given(machine.when)


def _test(machine: Machine, node: ir.Node) -> Guard:
    match node:
        case ir.Unary(operator="not"):
            return ~test(machine, node.operand)
        case ir.Compare():
            return _compare(machine, node)
        case ir.Logical(operator="and" | "or"):
            left = test(machine, node.left)
            goes_on = left if node.operator == "and" else ~left
            with machine.only(goes_on):
                right = test(machine, node.right) if machine.when else left
            return left & right if node.operator == "and" else left | right
    return truth(machine.evaluate(node))


@handles(ir.Compare)
def _comparison(machine: Machine, node: ir.Compare) -> Value:
    return boolean(test(machine, node), node.span)


def _compare(machine: Machine, node: ir.Compare) -> Guard:
    built = len(machine.built)
    left, right = machine.evaluate(node.left), machine.evaluate(node.right)
    # What is written only to be compared is not kept.
    machine.built[built:] = [made for made in machine.built[built:] if not (made.span and node.span.covers(made.span))]
    machine.log(Action.COMPARE, left, right, node.span)
    match node.operator:
        case "==":
            return equal(left, right)
        case "in":
            return contains(right, left)
        case "instanceof":
            return instance_test(machine, left, right)
        case "<" | ">=":
            holds = less(left, right)
        case _:
            holds = less(right, left)
    return ~holds if node.operator.endswith("=") else holds


@handles(ir.Logical)
def _logical(machine: Machine, node: ir.Logical) -> Value:
    left = machine.evaluate(node.left)
    goes_on = is_null(left) if node.operator == "??" else truth(left) if node.operator == "and" else ~truth(left)
    if node.operator == "and":
        # The left side is the result only where it is false, and then holds nothing that a spread could add.
        left = choose((guard, Known(False) if type(side) is Unknown else side) for guard, side in options(left))
    return machine.branches(
        [(~goes_on, _FIRST_ARM), (goes_on, ABSENT)],
        lambda arm: narrow(left, machine.when) if arm is _FIRST_ARM else machine.evaluate(node.right),
    )


@handles(ir.Conditional)
def _conditional(machine: Machine, node: ir.Conditional) -> Value:
    holds = test(machine, node.test)
    return machine.branches(
        [(holds, _FIRST_ARM), (~holds, ABSENT)],
        lambda arm: machine.evaluate(node.then if arm is _FIRST_ARM else node.otherwise),
    )


@handles(ir.Comprehension)
def _comprehension(machine: Machine, node: ir.Comprehension) -> Value:
    made = new_record(machine, node.span) if node.is_mapping else new_items(machine, node.span)
    outer, machine.scope = machine.scope, Scope(machine.scope, machine.when, is_block=True)
    machine.frames.append(Frame(yields=made))
    with machine.only(ALWAYS):
        machine.evaluate(node.loop)
    machine.frames.pop()
    machine.scope = outer
    return made


@handles(ir.Yield)
def _yield(machine: Machine, node: ir.Yield) -> Value:
    target = machine.frames[-1].yields
    if target is None:
        return ABSENT
    if node.value is None:
        add(machine, target, Item(ALWAYS, Known(None)), node.span)
    elif isinstance(node.value, ir.Pair):
        key, value = machine.evaluate(node.value.key), machine.evaluate(node.value.value)
        for guard, option in options(key):
            with machine.only(guard):
                if type(option) is Known:
                    write(machine, target, option.value, Entry(value, option.span, key_taints=option.taints), node.span)
                else:
                    add_rest(target, unknown_from(node.span, option, value), machine.when.given(target.born))
    elif isinstance(node.value, ir.Spread):
        extend(machine, target, machine.evaluate(node.value.value), node.span)
    else:
        add(machine, target, Item(ALWAYS, machine.evaluate(node.value), span=node.value.span), node.value.span)
    return unknown_from(node.span)


@handles(ir.Opaque)
def _opaque(machine: Machine, node: ir.Opaque) -> Value:
    return unknown_from(node.span, *(machine.evaluate(part) for part in node.parts[: budgets.ELEMENTS]))


@handles(ir.Spread, ir.Pair, ir.Default)
def _stray(machine: Machine, node: ir.Spread | ir.Pair | ir.Default) -> Value:
    return unknown_from(node.span, machine.evaluate(node.value))


@handles(ir.Function)
def _function(machine: Machine, node: ir.Function) -> Value:
    closure = Closure(node, machine.scope)
    machine.closures.append(closure)
    return closure
