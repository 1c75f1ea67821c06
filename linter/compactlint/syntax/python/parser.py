"""Imports libcst without the work that this front end has no use for. The front end takes the library from here."""

import dataclasses
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import Any

__all__ = ["CodegenState", "cst", "dotted_name"]


@contextmanager
def _plain_nodes() -> Iterator[None]:
    """libcst's 170 nodes are frozen dataclasses, and six methods are compiled for each.

    It discards three, and two only forbid changes. Without those five a node is also quicker to build.
    """
    usual = dataclasses.dataclass

    def dataclass(cls: type | None = None, /, **options: Any) -> Callable[[type], type] | type:
        def define(cls: type) -> type:
            is_node = cls.__module__.startswith("libcst._nodes.")
            return usual(repr=False, eq=False)(cls) if is_node else usual(**options)(cls)

        return define(cls) if cls else define

    dataclasses.dataclass = dataclass  # type: ignore[assignment]
    try:
        yield
    finally:
        dataclasses.dataclass = usual


@contextmanager
def _without_providers() -> Iterator[None]:
    """libcst needs two modules of its `metadata` package, whose `__init__` would load every provider as well."""
    name, library = "libcst.metadata", find_spec("libcst")
    spec = library and PathFinder.find_spec(name, library.submodule_search_locations)
    if spec is None or name in sys.modules:
        yield
        return
    sys.modules[name] = module_from_spec(spec)
    try:
        yield
    finally:
        del sys.modules[name]


with _plain_nodes(), _without_providers():
    import libcst as cst
    from libcst._nodes.internal import CodegenState
    from libcst.helpers import get_full_name_for_node_or_raise as dotted_name
