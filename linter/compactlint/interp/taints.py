"""Labels that a value passes on to everything computed from it."""

from typing import TypeAlias

from msgspec import Struct

from compactlint.base.source import Span


class Kind(Struct, frozen=True, eq=False):
    """A kind of taint. The observer adds kinds of its own, of which the evaluator knows only these traits."""

    name: str
    is_tracked: bool = False  # the observer wants to see where the value goes, so code that holds it is run
    remembers_read: bool = False  # the taint takes the span at which the value is first read
    reaches_callbacks: bool = True  # an external method of the value hands the taint to the functions it is given
    is_tag: bool = False  # the value names its object's class, so a test of that class compares it


PARAMETER = Kind("parameter")  # an argument of the entry point, which its callers know
DEFERRED = Kind("deferred")  # the result of code that was not followed, and could be
UNRESOLVED = Kind("unresolved")  # from an import that looks like the project's own, and names no file
UNDECODED = Kind("undecoded", is_tracked=True, remembers_read=True)  # the subject is the value that parsing it gives


class Taint(Struct, frozen=True):
    kind: Kind
    subject: object = None
    span: Span | None = None  # where the value was first read


Taints: TypeAlias = frozenset[Taint]
UNTAINTED: Taints = frozenset()
