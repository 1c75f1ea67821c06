"""Picks the function that lowers a libcst node. A look-up by exact type is far quicker than `singledispatch`."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, get_args

Result = TypeVar("Result")
Handlers: TypeAlias = dict[type, Callable[[Any, Any], Result]]
_Handler = TypeVar("_Handler", bound=Callable[..., object])


def registrar(handlers: Handlers[Any]) -> Callable[[_Handler], _Handler]:
    """A decorator that files a function under each class in the annotation of its `node`."""

    def register(handler: _Handler) -> _Handler:
        annotation = handler.__annotations__["node"]
        handlers.update(dict.fromkeys(get_args(annotation) or [annotation], handler))
        return handler

    return register
