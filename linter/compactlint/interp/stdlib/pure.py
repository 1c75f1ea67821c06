"""Registers a plain Python function as a built-in, which runs it whenever the arguments are known."""

from collections.abc import Callable
from typing import Any

from compactlint.interp.machine import Machine
from compactlint.interp.operations import compute
from compactlint.interp.stdlib.registry import function, method
from compactlint.interp.values import Arguments, Known, Value


def pure_function(operation: Callable[..., Any], *names: str) -> None:
    @function(*names)
    def run(machine: Machine, arguments: Arguments) -> Value:
        return compute(operation, arguments.span, *arguments.positional)


def pure_method(operation: Callable[..., Any], *names: str) -> None:
    @method((Known,), *names)
    def run(machine: Machine, receiver: Known, arguments: Arguments) -> Value:
        return compute(operation, arguments.span, receiver, *arguments.positional)
