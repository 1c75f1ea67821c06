"""The tables of built-in functions and methods. An entry returns None when it cannot tell the result."""

from collections.abc import Callable
from typing import Any, TypeVar

from compactlint.interp.machine import Machine
from compactlint.interp.values import Arguments, Items, Record, Unknown, Value

Function = Callable[[Machine, Arguments], Value | None]
Method = Callable[[Machine, Any, Arguments], Value | None]
SomeFunction = TypeVar("SomeFunction", bound=Function)
SomeMethod = TypeVar("SomeMethod", bound=Method)

LISTS = (Items, Unknown)  # the receivers that may be a list
MAPPINGS = (Record, Unknown)

FUNCTIONS: dict[str, Function] = {}
_METHODS: dict[str, list[tuple[tuple[type[Value], ...], Method]]] = {}


class Splat(Value):
    """A spread argument whose elements are not all known."""

    __slots__ = ("value",)

    def __init__(self, value: Value) -> None:
        super().__init__(value.span, value.taints)
        self.value = value


def function(*names: str) -> Callable[[SomeFunction], SomeFunction]:
    """Register a function under its dotted names."""

    def register(implementation: SomeFunction) -> SomeFunction:
        FUNCTIONS.update(dict.fromkeys(names, implementation))
        return implementation

    return register


def method(receivers: tuple[type[Value], ...], *names: str) -> Callable[[SomeMethod], SomeMethod]:
    """Register a method of some kinds of value."""

    def register(implementation: SomeMethod) -> SomeMethod:
        for name in names:
            _METHODS.setdefault(name, []).append((receivers, implementation))
        return implementation

    return register


def call_method(machine: Machine, receiver: Value, name: str, arguments: Arguments) -> Value | None:
    for receivers, implementation in _METHODS.get(name, ()):
        if isinstance(receiver, receivers) and (result := implementation(machine, receiver, arguments)) is not None:
            return result
    return None
