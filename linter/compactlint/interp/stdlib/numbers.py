"""Built-ins on numbers. Each is worked out by a Python function, once its arguments are known."""

import math
from typing import Any

from compactlint.interp.stdlib.pure import pure_function

_MOST_DIGITS = 20


def _number(text: Any) -> float:
    number = float(text)
    return int(number) if number.is_integer() else number


def _parse_int(text: Any, base: int = 10) -> int:
    return int(float(text)) if base == 10 else int(text, base)


def _round(number: float, digits: int | None = None) -> float | None:
    return round(number, digits) if abs(digits or 0) < _MOST_DIGITS else None


def _round_half_up(number: float) -> int:
    return math.floor(number + 0.5)


def _least(first: Any, second: Any, *others: Any) -> Any:
    return min(first, second, *others)


def _greatest(first: Any, second: Any, *others: Any) -> Any:
    return max(first, second, *others)


def _is_integer(value: object) -> bool:
    return isinstance(value, int)


pure_function(int, "int")
pure_function(float, "float")
pure_function(_number, "Number", "parseFloat", "Number.parseFloat")
pure_function(_parse_int, "parseInt", "Number.parseInt")
pure_function(_round, "round")
pure_function(_round_half_up, "Math.round")
pure_function(math.floor, "math.floor", "Math.floor")
pure_function(math.ceil, "math.ceil", "Math.ceil")
pure_function(math.trunc, "math.trunc", "Math.trunc")
pure_function(abs, "abs", "Math.abs")
pure_function(_least, "min", "Math.min")
pure_function(_greatest, "max", "Math.max")
pure_function(_is_integer, "Number.isFinite", "Number.isInteger")
