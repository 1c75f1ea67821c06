"""Built-ins on strings and numbers."""

import inspect
import math
import re
import textwrap
from collections.abc import Callable
from typing import Any

from compactlint.analysis import limits
from compactlint.analysis.guards import ALWAYS, NEVER
from compactlint.analysis.library.registry import function, is_python, method
from compactlint.analysis.machine import Machine
from compactlint.analysis.operations import boolean, compute, concatenate, split, truth
from compactlint.analysis.sequences import elements, new_items
from compactlint.analysis.trace import Action
from compactlint.analysis.values import (
    ABSENT,
    Arguments,
    Item,
    Items,
    Known,
    Option,
    Text,
    Unknown,
    Value,
    string_of,
    unknown_from,
)

_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{(\w*)([^{}]*)\}")


def _number(text: Any) -> float:
    number = float(text)
    return int(number) if number.is_integer() else number


def _replace(text: str, old: str, new: str, count: int = -1) -> str | None:
    return text.replace(old, new, count) if text.count(old) * len(new) < limits.TEXT else None


@method((Known,), "replace")
def _replace_method(machine: Machine, text: Known, arguments: Arguments) -> Value:
    only_first = [] if is_python(arguments) else [Known(1)]
    return compute(_replace, arguments.span, text, *arguments.positional, *only_first)


_FUNCTIONS: dict[tuple[str, ...], Callable[..., Any]] = {
    ("int",): int,
    ("float",): float,
    ("Number", "parseFloat", "Number.parseFloat"): _number,
    ("parseInt", "Number.parseInt"): lambda text, base=10: int(float(text)) if base == 10 else int(text, base),
    ("round",): lambda number, digits=None: round(number, digits) if abs(digits or 0) < 20 else None,
    ("Math.round",): lambda number: math.floor(number + 0.5),
    ("math.floor", "Math.floor"): math.floor,
    ("math.ceil", "Math.ceil"): math.ceil,
    ("math.trunc", "Math.trunc"): math.trunc,
    ("abs", "Math.abs"): abs,
    ("min", "Math.min"): lambda first, second, *others: min(first, second, *others),
    ("max", "Math.max"): lambda first, second, *others: max(first, second, *others),
    ("Number.isFinite", "Number.isInteger"): lambda value: isinstance(value, int),
    ("textwrap.dedent", "dedent.default", "dedent"): textwrap.dedent,
    ("inspect.cleandoc",): inspect.cleandoc,
}
_METHODS: dict[tuple[str, ...], Callable[..., Any]] = {
    ("strip", "trim"): str.strip,
    ("lstrip", "trimStart"): str.lstrip,
    ("rstrip", "trimEnd"): str.rstrip,
    ("lower", "toLowerCase", "casefold"): str.lower,
    ("upper", "toUpperCase"): str.upper,
    ("startswith", "startsWith"): str.startswith,
    ("endswith", "endsWith"): str.endswith,
    ("removeprefix",): str.removeprefix,
    ("removesuffix",): str.removesuffix,
    ("replaceAll",): _replace,
    ("indexOf", "find"): str.find,
}


def _register(names: tuple[str, ...], operation: Callable[..., Any], *, is_method: bool) -> None:
    def on_arguments(machine: Machine, arguments: Arguments) -> Value:
        return compute(operation, arguments.span, *arguments.positional)

    def on_receiver(machine: Machine, receiver: Value, arguments: Arguments) -> Value:
        given = arguments.get(0)
        if operation in (str.startswith, str.endswith):
            machine.log(Action.COMPARE, receiver, given, arguments.span)
            if type(given) is Items:
                matches = NEVER
                for item in given.items:
                    matches |= item.guard & truth(compute(operation, arguments.span, receiver, item.value))
                return boolean(matches, arguments.span)
        result = compute(operation, arguments.span, receiver, *arguments.positional)
        if type(result) is Known and type(receiver) is Known and operation in (str.strip, str.lstrip, str.rstrip):
            # Trimming leaves the text where it was written.
            return Known(result.value, receiver.span, result.marks, receiver.pieces)
        return result

    if is_method:
        method((Known,), *names)(on_receiver)
    else:
        function(*names)(on_arguments)


for _table in (_FUNCTIONS, _METHODS):
    for _names, _operation in _table.items():
        _register(_names, _operation, is_method=_table is _METHODS)


@method((Text,), "strip", "trim", "lstrip", "rstrip", "toString", "encode", "decode")
@method((Known,), "toString", "encode", "decode")
def _unchanged(machine: Machine, text: Value, arguments: Arguments) -> Value:
    return text


@method((Unknown,), "encode", "decode", "toString", "read", "strip", "trim")
def _recode(machine: Machine, text: Unknown, arguments: Arguments) -> Value | None:
    return text if text.payload is not None and not arguments.positional[1:] else None


@function("str", "String")
def _string(machine: Machine, arguments: Arguments) -> Value:
    value = arguments.get(0)
    return (
        value
        if type(value) is Unknown or string_of(value) is not None
        else concatenate([(ALWAYS, value)], arguments.span)
    )


@function("bool", "Boolean")
def _bool(machine: Machine, arguments: Arguments) -> Value:
    return boolean(truth(arguments.get(0)), arguments.span)


@method((Known, Items, Unknown), "join")
def _join(machine: Machine, receiver: Value, arguments: Arguments) -> Value | None:
    separator, source = (receiver, arguments.get(0)) if is_python(arguments) else (arguments.get(0), receiver)
    if type(receiver) is Unknown and not receiver.items:
        return None
    parts: list[Option] = []
    earlier = NEVER
    for item in elements(source, machine.when):
        guard = item.guard.given(machine.when)
        parts += [(guard & earlier, Known(",") if separator is ABSENT else separator), (guard, item.value)]
        if item.is_many and type(item.value) is Known:
            parts.append((guard, Known(" ")))
        earlier |= guard
    return concatenate([part for part in parts if part[0]], arguments.span)


@method((Known, Text), "split")
def _split(machine: Machine, text: Value, arguments: Arguments) -> Value | None:
    separator = string_of(arguments.get(0))
    if not separator or len(arguments.positional) > 1 or (type(text) is Text and separator.strip() != ","):
        return None
    made = new_items(machine, arguments.span)
    if (whole := string_of(text)) is not None:
        made.items = [Item(ALWAYS, Known(piece, text.span, text.marks)) for piece in whole.split(separator)[:100]]
    else:
        made.items = [Item(guard, piece, type(piece) is not Known) for guard, piece in split(text, ",")]
    return made


@method((Known,), "format")
def _format(machine: Machine, template: Known, arguments: Arguments) -> Value | None:
    if (text := string_of(template)) is None:
        return None
    parts: list[Value] = []
    done = unnamed = 0
    for match in _PLACEHOLDER.finditer(text):
        parts.append(Known(text[done : match.start()], template.span))
        name, done = match[1], match.end()
        if name is None:
            parts.append(Known(match[0][0]))
            continue
        value = arguments.get(int(name or unnamed) if not name or name.isdecimal() else None, name)
        unnamed += not name
        parts.append(unknown_from(arguments.span, value) if match[2] or value is ABSENT else value)
    parts.append(Known(text[done:], template.span))
    return concatenate([(ALWAYS, part) for part in parts], template.span)
