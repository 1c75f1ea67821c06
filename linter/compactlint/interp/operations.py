"""Tests, arithmetic and string building on values."""

import math
import operator
from collections.abc import Callable, Hashable, Sequence
from itertools import product
from typing import Any

from compactlint.base import budgets
from compactlint.base.source import Span
from compactlint.interp.guards import ALWAYS, NEVER, Guard, any_of, certain, fresh
from compactlint.interp.taints import UNTAINTED
from compactlint.interp.values import (
    ABSENT,
    LARGEST_NUMBER,
    Container,
    Items,
    Known,
    Option,
    Record,
    Text,
    Unknown,
    Value,
    choose,
    either,
    is_nothing,
    options,
    string_of,
    unknown_from,
)

POSITION = "?.position"  # the name of an index that was found, and so is not negative
LENGTH = "?.length"  # the name of a count that is zero exactly when its truth fails


def _power(base: float, exponent: float) -> Any:
    if abs(exponent) > 64:
        raise OverflowError
    return base**exponent


ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": _power,
    "<<": lambda number, places: number * _power(2, places),
    ">>": operator.rshift,
    "|": lambda left, right: int(left) | int(right),
}


def identity(value: Value) -> Hashable:
    return (value.value,) if type(value) is Known else value


def derive(operation: Hashable, span: Span | None, *operands: Value) -> Unknown:
    """The unknown result of an operation: the same one each time that it is given the same operands."""
    holder = next((option for value in operands for _, option in options(value) if type(option) is Unknown), None)
    if holder is None:
        return unknown_from(span, *operands)
    key = (operation, *map(identity, operands))
    if key not in holder.facts.derived:
        holder.facts.derived[key] = unknown_from(span, *operands)
    return holder.facts.derived[key]


def found_in(value: Value, member: str) -> Guard:
    """When the code has looked for a string in an unknown value, and it was there."""
    result = value.facts.derived.get(("in", value, (member,))) if type(value) is Unknown else None
    return truth(result) if result else NEVER


def compute(operation: Callable[..., Any], span: Span | None, *operands: Value, name: Hashable = None) -> Value:
    """Apply a Python function to each combination of known operands."""
    alternatives = [options(operand) for operand in operands]
    if math.prod(map(len, alternatives)) > budgets.ALTERNATIVES:
        return derive(name or operation, span, *operands)
    results: list[Option] = []
    for combination in product(*alternatives):
        when = ALWAYS
        for guard, _ in combination:
            when &= guard
        if when:
            values = [value for _, value in combination]
            results.append((when, _apply(operation, span, values) or derive(name or operation, span, *values)))
    return choose(results)


def _apply(operation: Callable[..., Any], span: Span | None, values: list[Value]) -> Known | None:
    known = [value for value in values if type(value) is Known]
    if len(known) < len(values):
        return None
    try:
        result = operation(*(value.value for value in known))
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        return None
    if isinstance(result, str):
        if len(result) > budgets.TEXT:
            return None
    elif not isinstance(result, int | float) or not abs(result) < LARGEST_NUMBER:
        return None
    # A conversion or a clamp that changes nothing leaves the value where it was written.
    unchanged = next((value for value in known if str(value.value) == str(result)), None)
    return Known(result, unchanged.span if unchanged else span, UNTAINTED.union(*(value.taints for value in known)))


def arithmetic(symbol: str, left: Value, right: Value, span: Span) -> Value:
    def calculate(first: object, second: object) -> Any:
        if isinstance(first, str) and symbol == "%" and first.count("%") == 1 and ("%s" in first or "%d" in first):
            return first % second
        if isinstance(first, str) or isinstance(second, str):
            raise TypeError
        return ARITHMETIC[symbol](first, second)

    return compute(calculate, span, left, right, name=symbol)


def truth(value: Value) -> Guard:
    return any_of(guard & _truth(option) for guard, option in options(value))


def _truth(value: Value) -> Guard:
    if type(value) is Known:
        return certain(bool(value.value))
    if type(value) is Unknown:
        if value.facts.truth is None:
            value.facts.truth = fresh(value)
        return value.facts.truth | any_of(item.guard for item in value.items)
    if type(value) is Text:
        return any_of(guard & _truth(part) for guard, part in value.parts)
    if type(value) is Items or (type(value) is Record and not value.class_name):
        return ALWAYS if value.span is not None and value.span.family.empty_is_true else occupied(value)
    return certain(value is not ABSENT)


def occupied(value: Items | Record) -> Guard:
    """When a container holds anything."""
    if isinstance(value, Items):
        return any_of(item.guard for item in value.items)
    written = any_of(present(entry.value) for entry in value.entries.values())
    return written | any_of(guard & _truth(rest) for guard, rest in value.rest)


def present(value: Value) -> Guard:
    return ~any_of(guard for guard, option in options(value) if option is ABSENT)


def boolean(test: Guard, span: Span | None) -> Value:
    return either(test, Known(True, span), Known(False, span))


def is_null(value: Value) -> Guard:
    return equal(value, ABSENT)


def _compare(test: Callable[[Value, Value], Guard], left: Value, right: Value) -> Guard:
    firsts, seconds = options(left), options(right)
    if len(firsts) > 1 and len(seconds) > 1 and len(firsts) * len(seconds) > budgets.ALTERNATIVES:
        return _truth(derive(test, None, left, right))
    results = ((test(first, second), guard, other) for guard, first in firsts for other, second in seconds)
    return any_of(holds & guard & other for holds, guard, other in results if holds)


def equal(left: Value, right: Value) -> Guard:
    return _compare(_equal, left, right)


def _equal(left: Value, right: Value) -> Guard:
    if left is right or (is_nothing(left) and is_nothing(right)):
        return ALWAYS
    left, right = _as_symbol(left), _as_symbol(right)
    if type(right) is Unknown and type(left) is not Unknown:
        left, right = right, left
    if type(left) is Unknown:
        if type(right) is Known or right is ABSENT:
            return equals_constant(left, right.value if type(right) is Known else None)
        if type(right) is Unknown and right.created < left.created:
            left, right = right, left
    elif type(left) is Known and type(right) is Known:
        return certain(left.value == right.value)
    elif is_nothing(left) or is_nothing(right) or (Text not in (type(left), type(right)) and type(left) != type(right)):  # noqa: E721
        return NEVER
    elif not isinstance(left, Container | Text) and type(right) is not Text:  # two functions or classes
        return certain(left.span == right.span)
    return _truth(derive("==", None, left, right))


def _as_symbol(value: Value) -> Value:
    """A string with an unknown part is compared as one unknown, so that it equals at most one constant."""
    part = next((part for _, part in value.parts if type(part) is Unknown), None) if type(value) is Text else None
    return value if part is None else derive(value, value.span, part)


def equals_constant(value: Unknown, constant: Hashable) -> Guard:
    """An unknown equals at most one constant, and only one that agrees with its truth."""
    if value.name == LENGTH and constant in (0, None):
        return ~_truth(value) & certain(constant == 0)
    if value.name == POSITION and constant in (-1, None):
        return NEVER
    if constant not in value.facts.equals:
        agrees = _truth(value) if constant else ~_truth(value)
        value.facts.equals[constant] = (test := fresh(value)) & agrees & ~any_of(value.facts.selectors)
        value.facts.selectors.append(test)
    return value.facts.equals[constant]


def less(left: Value, right: Value) -> Guard:
    return _compare(_less, left, right)


def _less(left: Value, right: Value) -> Guard:
    if type(left) is Unknown and left.name == POSITION and type(right) is Known and right.value in (0, -1):
        return NEVER
    if type(right) is Unknown and right.name == POSITION and type(left) is Known and left.value == -1:
        return ALWAYS
    if type(right) is Unknown and right.name == LENGTH and type(left) is Known and left.value == 0:
        return _truth(right)
    if type(left) is Unknown and left.name == LENGTH and type(right) is Known and right.value in (0, 1):
        return ~_truth(left) & certain(right.value == 1)
    result = truth(compute(operator.lt, None, left, right))
    # Nothing that is zero or missing exceeds a count.
    if type(right) is Unknown and type(left) is Known and isinstance(left.value, int) and left.value >= 0:
        return result & _truth(right)
    return result


def is_textual(value: Value) -> bool:
    return any(type(option) is Text or string_of(option) is not None for _, option in options(value))


def concatenate(parts: Sequence[Option], span: Span | None) -> Value:
    """Join values into a string. Each part has the condition under which it is there."""
    if all(guard is ALWAYS for guard, _ in parts):
        alternatives = [options(part) for _, part in parts]
        if 1 < math.prod(map(len, alternatives)) <= budgets.ALTERNATIVES:
            joined: list[Option] = []
            for combination in product(*alternatives):
                when = ~any_of(~guard for guard, _ in combination)
                joined.append((when, concatenate([(ALWAYS, part) for _, part in combination], span)))
            return choose(joined)
    flat = [piece for when, part in parts for guard, option in options(part, when) for piece in _parts(guard, option)]
    known = [part for guard, part in flat if guard is ALWAYS and type(part) is Known]
    if len(known) == len(flat) and sum(len(str(part.value)) for part in known) <= budgets.TEXT:
        pieces = tuple(piece for part in known for piece in part.pieces or (part,))
        taints = UNTAINTED.union(*(part.taints for part in known))
        return Known("".join(str(part.value) for part in known), span, taints, pieces[-budgets.ELEMENTS :])
    if len(flat) > budgets.ELEMENTS or len(known) == len(flat):
        flat = [(ALWAYS, unknown_from(span, *(part for _, part in flat)))]
    return Text(tuple(flat), span)


def _parts(when: Guard, value: Value) -> list[Option]:
    if type(value) is Text:
        return [(both, part) for guard, part in value.parts if (both := guard & when)]
    if type(value) is Known and type(value.value) in (str, int):
        return [(when, value)] if value.value != "" else []
    return [(when, value if type(value) is Unknown else unknown_from(value.span, value))]


def split(value: Value, separator: str) -> list[Option]:
    """The pieces of a delimited string, each with its condition. A piece keeps the place where it was written."""
    pieces: list[Option] = []
    for when, option in options(value):
        is_open = False  # whether the last piece goes on in the next part
        for guard, whole in _parts(when, option):
            for part in (whole.pieces if type(whole) is Known else ()) or (whole,):
                texts = str(part.value).split(separator) if type(part) is Known else [None]
                for index, text in enumerate(texts):
                    piece = part if text is None else Known(text, part.span, part.taints)
                    if index == 0 and is_open and pieces[-1][0] is guard:
                        if text != "":
                            pieces[-1] = (guard, concatenate([(ALWAYS, pieces[-1][1]), (ALWAYS, piece)], part.span))
                    elif text is None or text.strip():
                        pieces.append((guard, piece))
                last = texts[-1]
                is_open = last is None or bool(last.strip())
    return pieces
