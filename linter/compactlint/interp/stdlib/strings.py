"""Built-ins on strings."""

import inspect
import itertools
import re
import textwrap
from collections.abc import Callable, Iterator
from functools import partial

from compactlint.base import budgets
from compactlint.base.families import PYTHON
from compactlint.interp.guards import ALWAYS, NEVER, any_of, assumption
from compactlint.interp.machine import Machine, handles
from compactlint.interp.operations import boolean, compute, concatenate, split, truth
from compactlint.interp.sequences import add, elements, new_items
from compactlint.interp.stdlib.pure import pure_function, pure_method
from compactlint.interp.stdlib.registry import LISTS, function, method
from compactlint.interp.streams import start_of_line
from compactlint.interp.trace import Action
from compactlint.interp.values import (
    ABSENT,
    Arguments,
    Item,
    Items,
    Known,
    Native,
    Option,
    Text,
    Unknown,
    Value,
    passing,
    record,
    string_of,
    unknown_from,
)
from compactlint.syntax import ir

_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{(?P<name>\w*)(?P<detail>[^{}]*)\}")
_DOLLAR_NAME = re.compile(r"\$(?:(\w+)|\{\{(\w+)\}\})")  # once its braces are doubled
# The template tags that change only whitespace or escapes.
_LAYOUT_TAG = re.compile(r"(dedent|ts-dedent|endent|outdent)(\.\w+)?|common-tags\.(oneLine|stripIndents?)|String\.raw")


@handles(ir.Tagged)
def _tagged(machine: Machine, node: ir.Tagged) -> Value:
    tag, text = map(machine.evaluate, node.parts)
    return text if type(tag) is Unknown and _LAYOUT_TAG.fullmatch(tag.name) else unknown_from(node.span, tag, text)


def _replaced(text: str, old: str, new: str, count: int = -1) -> str | None:
    return text.replace(old, new, count) if text.count(old) * len(new) < budgets.TEXT else None


pure_function(textwrap.dedent, "textwrap.dedent", "dedent.default", "dedent")
pure_function(inspect.cleandoc, "inspect.cleandoc")
pure_method(str.lower, "lower", "toLowerCase", "casefold")
pure_method(str.upper, "upper", "toUpperCase")
pure_method(str.removeprefix, "removeprefix")
pure_method(str.removesuffix, "removesuffix")
pure_method(str.find, "indexOf", "find")
pure_method(_replaced, "replaceAll")


@method((Known,), "replace")
def _replace(machine: Machine, text: Known, arguments: Arguments) -> Value:
    only_first = [] if arguments.span.family is PYTHON else [Known(1)]
    return compute(_replaced, arguments.span, text, *arguments.positional, *only_first)


def _trimmed(trim: Callable[..., str], machine: Machine, text: Known, arguments: Arguments) -> Value:
    """Trimming leaves the text where it was written."""
    result = compute(trim, arguments.span, text, *arguments.positional)
    return Known(result.value, text.span, result.taints, text.pieces) if type(result) is Known else result


method((Known,), "strip", "trim")(partial(_trimmed, str.strip))
method((Known,), "lstrip", "trimStart")(partial(_trimmed, str.lstrip))
method((Known,), "rstrip", "trimEnd")(partial(_trimmed, str.rstrip))


@method((Known,), "startswith", "startsWith")
def _starts_with(machine: Machine, text: Known, arguments: Arguments) -> Value:
    return _has_affix(machine, str.startswith, text, arguments)


@method((Unknown,), "startswith")
def _line_starts_with(machine: Machine, line: Unknown, arguments: Arguments) -> Value | None:
    start = start_of_line(line)
    return _has_affix(machine, str.startswith, Known(start), arguments) if start else None


@method((Known,), "endswith", "endsWith")
def _ends_with(machine: Machine, text: Known, arguments: Arguments) -> Value:
    return _has_affix(machine, str.endswith, text, arguments)


def _has_affix(machine: Machine, test: Callable[..., bool], text: Known, arguments: Arguments) -> Value:
    affixes, span = arguments.get(0), arguments.span
    machine.log(Action.COMPARE, text, affixes, span)
    if type(affixes) is not Items:
        return compute(test, span, text, *arguments.positional)
    matches = [item.guard & truth(compute(test, span, text, item.value)) for item in affixes.items]
    return boolean(any_of(matches), span)


@method((Text,), "strip", "trim", "lstrip", "rstrip")
@method((Text, Known), "toString", "encode", "decode")
def _unchanged(machine: Machine, text: Value, arguments: Arguments) -> Value:
    return text


@method((Unknown,), "encode", "decode", "toString", "read", "strip", "trim")
def _recode(machine: Machine, text: Unknown, arguments: Arguments) -> Value | None:
    """Serialised data still parses to the same thing."""
    return text if text.payload is not None and len(arguments.positional) <= 1 else None


@function("str", "String")
def _string(machine: Machine, arguments: Arguments) -> Value:
    value = arguments.get(0)
    if type(value) is Unknown or string_of(value) is not None:
        return value
    return concatenate([(ALWAYS, value)], arguments.span)


@method((Known, *LISTS), "join")
def _join(machine: Machine, receiver: Value, arguments: Arguments) -> Value | None:
    if type(receiver) is Unknown and not receiver.items:
        return None
    separator, source = (
        (receiver, arguments.get(0)) if arguments.span.family is PYTHON else (arguments.get(0), receiver)
    )
    parts: list[Option] = []
    earlier = NEVER
    for item in elements(source, machine.when):
        guard = item.guard.given(machine.when)
        parts += [(guard & earlier, Known(",") if separator is ABSENT else separator), (guard, item.value)]
        if item.is_many and type(item.value) is Known:
            parts.append((guard, Known(" ")))
        earlier |= guard
    return concatenate([(guard, part) for guard, part in parts if guard], arguments.span)


@method((Known, Text), "split")
def _split(machine: Machine, text: Value, arguments: Arguments) -> Value | None:
    separator = string_of(arguments.get(0))
    at_spaces = arguments.span.family is PYTHON and not arguments.positional and not arguments.keywords.entries
    if not (separator or at_spaces) or len(arguments.positional) > 1:
        return None
    if type(text) is Text and (separator or "").strip() != ",":
        return None  # only a list, such as one of betas, is worth taking apart
    made = new_items(machine, arguments.span)
    if (whole := string_of(text)) is not None:
        pieces = whole.split(separator)[: budgets.ELEMENTS]
        made.items = [Item(ALWAYS, Known(piece, text.span, text.taints)) for piece in pieces]
    else:
        made.items = [Item(guard, piece, is_many=type(piece) is not Known) for guard, piece in split(text, ",")]
    return made


@function("string.Template")
def _template(machine: Machine, arguments: Arguments) -> Value:
    return arguments.get(0)


@method((Known,), "substitute", "safe_substitute")
def _substitute(machine: Machine, template: Known, arguments: Arguments) -> Value | None:
    if (text := string_of(template)) is None:
        return None
    as_format = _DOLLAR_NAME.sub(r"{\1\2}", text.replace("{", "{{").replace("}", "}}"))
    return _format(machine, Known(as_format, template.span), arguments)


@function("io.StringIO")
def _string_buffer(machine: Machine, arguments: Arguments) -> Value | None:
    if arguments.positional:
        return None
    pieces = new_items(machine, arguments.span)

    def write(given: Arguments) -> Value:
        add(machine, pieces, Item(ALWAYS, given.get(0)), given.span)
        return Unknown(given.span)

    def read(given: Arguments) -> Value:
        return _join(machine, Known(""), passing(given.span, pieces)) or Unknown(given.span)

    buffer = record(arguments.span, write=Native(write), getvalue=Native(read))
    buffer.class_name = "StringIO"
    pieces.items.append(Item(~assumption(), Unknown(arguments.span)))  # code that is handed the buffer may write too
    return buffer


@method((Known,), "format")
def _format(machine: Machine, template: Known, arguments: Arguments) -> Value | None:
    if (text := string_of(template)) is None:
        return None
    parts: list[Value] = []
    done, positions = 0, itertools.count()
    for match in _PLACEHOLDER.finditer(text):
        parts += [Known(text[done : match.start()], template.span), _filling(match, arguments, positions)]
        done = match.end()
    parts.append(Known(text[done:], template.span))
    return concatenate([(ALWAYS, part) for part in parts], template.span)


def _filling(placeholder: re.Match[str], arguments: Arguments, positions: Iterator[int]) -> Value:
    """What takes a placeholder's place. One without a name takes the next of the positions."""
    if placeholder["name"] is None:  # a doubled brace
        return Known(placeholder[0][0])
    name = placeholder["name"] or str(next(positions))
    value = arguments.get(int(name) if name.isdecimal() else None, name)
    return unknown_from(arguments.span, value) if placeholder["detail"] or value is ABSENT else value
