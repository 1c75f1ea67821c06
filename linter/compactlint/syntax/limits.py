"""How large and how deep a file may be. Each limit lies well above real code."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

MAX_FILE_BYTES = 32_000_000
MAX_NESTING = 100  # brackets in Python, and collections in a data file
MAX_CHAIN = 1_000  # levels of a syntax tree, where each operator, call or `elif` in a row is one
MAX_STATEMENT = 500_000  # characters of one Python statement or function; libcst takes seconds for a megabyte
MAX_ALIASED = 100_000  # values that the aliases of one YAML document stand for

TOO_NESTED = f"nested more than {MAX_NESTING} levels deep"
TOO_CHAINED = f"more than {MAX_CHAIN:,} operations or branches are chained or nested"
TOO_LONG = f"a statement or function is longer than {MAX_STATEMENT:,} characters"
TOO_ALIASED = f"its aliases stand for more than {MAX_ALIASED:,} values"

_FRAMES_PER_LEVEL = 10


@contextmanager
def stack_room() -> Iterator[None]:
    """Room to walk the deepest tree allowed. Lowering is lazy, so the caller may be deep in the stack already."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + MAX_CHAIN * _FRAMES_PER_LEVEL)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
