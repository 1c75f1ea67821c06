"""Imports libcst, with nodes that are quick to define and to build. The front end takes the library from here.

libcst declares some 170 frozen dataclasses. For each, `dataclasses` compiles six methods: libcst discards three, and
two only forbid changes, which nothing here makes. Without those five the import takes half the time, and a node's
fields are set directly.
"""

import dataclasses
from collections.abc import Callable
from typing import Any

__all__ = ["CodegenState", "cst", "dotted_name"]

_dataclass = dataclasses.dataclass


def _plain_for_nodes(cls: type | None = None, /, **options: Any) -> Callable[[type], type] | type:
    def define(cls: type) -> type:
        is_node = cls.__module__.startswith("libcst._nodes.")
        return _dataclass(repr=False, eq=False)(cls) if is_node else _dataclass(**options)(cls)

    return define(cls) if cls else define


dataclasses.dataclass = _plain_for_nodes  # type: ignore[assignment]
try:
    import libcst as cst
    from libcst._nodes.internal import CodegenState
    from libcst.helpers import get_full_name_for_node_or_raise as dotted_name
finally:
    dataclasses.dataclass = _dataclass
