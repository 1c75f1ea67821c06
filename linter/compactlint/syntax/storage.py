"""Keeps lowered code in the memo, with relative spans, so that it fits wherever the same text stands next time."""

import io
import pickle
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import astuple, replace

from compactlint.base import memo
from compactlint.base.source import Span
from compactlint.syntax import ir

T = TypeVar("T")


def remembered(span: Span, context: object, lower: Callable[[], T]) -> T:
    """What `lower` gives, which must depend on nothing but the span's text and the context."""
    if (known := memo.current.get()) is None:
        return lower()
    if (key := memo.key_of(span.text, context)) in known:
        found: T = _Reader(known[key], span).load()
        return found
    lowered, stream = lower(), io.BytesIO()
    with suppress(RecursionError):
        _Writer(stream, span).dump(lowered)
        known[key] = stream.getvalue()
    return lowered


class _Loaded(Struct):
    parts: Any

    def __call__(self) -> Any:
        return self.parts


class _Writer(pickle.Pickler):
    def __init__(self, stream: io.BytesIO, origin: Span) -> None:
        super().__init__(stream, pickle.HIGHEST_PROTOCOL)
        self._start = origin.start

    def reducer_override(self, item: Any) -> Any:
        if type(item) is Span:
            return Span, (item.start - self._start, item.end - self._start)
        if type(item) is ir.Binding:  # some versions of Python would look it up through `getattr`
            return ir.Binding, (item.value,)
        if isinstance(item, ir.Function | ir.Class):
            return type(item), astuple(replace(item, load=_Loaded(item.parts)))
        return NotImplemented


class _Reader(pickle.Unpickler):
    """Builds only the IR's own types, so that a planted entry runs no code of its choice."""

    def __init__(self, data: bytes, origin: Span) -> None:
        super().__init__(io.BytesIO(data))
        source, shift = origin.source, origin.start
        self._makers = _TYPES | {"Span": lambda start, end: Span(source, start + shift, end + shift)}

    def find_class(self, module: str, name: str) -> Any:
        return self._makers[name]


_TYPES: dict[str, Any] = {
    one.__name__: one
    for one in (_Loaded, *vars(ir).values())
    if isinstance(one, type) and one.__module__ in (__name__, ir.__name__)
}
