"""Labels that a value passes on to everything computed from it."""

from enum import Enum, auto
from typing import TypeAlias

from msgspec import Struct

from compactlint.base.source import Span


class Kind(Enum):
    MODEL = auto()  # a model's id
    PARAMETER = auto()  # an argument of the entry point, which its callers know
    DEFERRED = auto()  # the result of code that was not followed, and could be

    UNRESOLVED = auto()  # from an import that looks like the project's own, and names no file
    # Parts of a reply, whose subject is that reply.
    TEXT = auto()
    TOOL_CALL = auto()
    SUMMARY = auto()
    SIGNATURE = auto()
    BLOCK_TYPE = auto()  # the `type` of the compaction block, its delta or its iteration
    PASS_TYPE = auto()  # that of the iteration, which has this taint as well
    EVENT = auto()  # an event of the stream
    STOP_REASON = auto()
    INPUT_COUNT = auto()
    OUTPUT_COUNT = auto()
    PASS_COUNT = auto()  # a token count of the compaction iteration
    UNDECODED = auto()  # the HTTP body; the subject is the value that parsing it gives

    __hash__ = object.__hash__


class Taint(Struct, frozen=True):
    kind: Kind
    subject: object = None
    span: Span | None = None  # where the part was first read


Taints: TypeAlias = frozenset[Taint]
UNTAINTED: Taints = frozenset()
REPLY_KINDS = frozenset(Kind) - {Kind.MODEL, Kind.PARAMETER, Kind.DEFERRED, Kind.UNRESOLVED}
