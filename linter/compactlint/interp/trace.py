"""What happened during a run, kept for the observer to read afterwards."""

from enum import Enum, auto

from msgspec import Struct

from compactlint.base.source import Span
from compactlint.interp.guards import Guard
from compactlint.interp.values import Value


class Action(Enum):
    """Each says what an event's subject and value are."""

    ADD = auto()  # a list, and its new element
    PREPEND = auto()  # a list, and the elements just added ahead of its others
    WRITE = auto()  # a container, and what was stored under a key
    REPLACE = auto()  # what a variable or a key held, and what it holds now
    BIND = auto()  # the function or module, and a mapping just assigned to one of its variables
    MISS = auto()  # a watched mapping, twice; the name is the key that it lacks
    CUT = auto()  # a list that lost elements or was sliced, and the position
    ESCAPE = auto()  # code that cannot be seen, and its arguments
    COMPARE = auto()  # both operands
    ACCUMULATE = auto()  # a running total, and what was added
    MULTIPLY = auto()  # both operands
    RETURN = auto()  # the entry point's result, twice

    __hash__ = object.__hash__


class Event(Struct, frozen=True):
    subject: Value
    value: Value
    when: Guard
    span: Span
    time: int
    name: str  # of the key, variable or function
