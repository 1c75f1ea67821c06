"""Pieces of the IR that more than one front end builds."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from compactlint.base.source import Span
from compactlint.syntax import ir
from compactlint.syntax.navigation import children

_DOTTED_NAME = re.compile(r"[\w$]+(?:[\s\\]*\.[\s\\]*[\w$]+)*")


def between(first: Span, last: Span) -> Span:
    return Span(first.source, first.start, last.end)


def first_name(span: Span) -> str:
    """The first dotted name in some code, such as a decorator."""
    match = _DOTTED_NAME.search(span.source.text, span.start, span.end)
    return "".join(match[0].replace("\\", "").split()) if match else ""


def negation(span: Span, operand: ir.Node) -> ir.Node:
    return ir.Unary(span, "not", operand)


def signed(span: Span, sign: Literal["-", "+"], operand: ir.Node) -> ir.Node:
    if isinstance(operand, ir.Constant) and isinstance(operand.value, int | float):
        return ir.Constant(span, -operand.value if sign == "-" else +operand.value)
    return ir.Unary(span, sign, operand)


def joined(span: Span, operator: Literal["and", "or"], tests: list[ir.Node]) -> ir.Node:
    """All of the tests, or any of them, as a balanced tree so that a long list stays shallow."""
    if len(tests) <= 1:
        return tests[0] if tests else ir.Constant(span, operator == "and")
    middle = len(tests) // 2
    return ir.Logical(span, operator, joined(span, operator, tests[:middle]), joined(span, operator, tests[middle:]))


def string(span: Span, parts: Iterable[ir.Node]) -> ir.Node:
    """A template, or a constant when all of its parts are text."""
    parts = tuple(parts)
    texts = [part.value for part in parts if isinstance(part, ir.Constant) and isinstance(part.value, str)]
    return ir.Constant(span, "".join(texts)) if len(texts) == len(parts) else ir.Template(span, parts)


def bound_names(target: ir.Node) -> Iterator[ir.Name]:
    """The names that assigning to a target binds."""
    match target:
        case ir.Name():
            yield target
        case ir.Default(target=inner) | ir.Pair(value=inner) | ir.Spread(value=inner):
            yield from bound_names(inner)
        case ir.Sequence() | ir.Mapping():
            for child in children(target):
                yield from bound_names(child)
