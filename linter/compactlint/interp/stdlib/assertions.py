"""JavaScript's assertions. The code after one runs only where it holds."""

from compactlint.interp.machine import Machine
from compactlint.interp.operations import equal, truth
from compactlint.interp.stdlib.registry import function
from compactlint.interp.values import ABSENT, Arguments, Value

_MODULES = ("assert", "assert.default", "assert/strict", "assert/strict.default", "assert.strict")


def _in_each_module(*names: str) -> list[str]:
    return [f"{module}.{name}" for module in _MODULES for name in names]


@function("assert", "assert.default", "assert/strict.default", "tiny-invariant.default", *_in_each_module("ok"))
def _assert(machine: Machine, arguments: Arguments) -> Value:
    machine.when &= truth(arguments.get(0))
    return ABSENT


@function(*_in_each_module("equal", "strictEqual"))
def _assert_equal(machine: Machine, arguments: Arguments) -> Value:
    machine.when &= equal(arguments.get(0), arguments.get(1))
    return ABSENT
