"""What a fix does to a value, and what other code may do with that value."""

from enum import Enum, IntEnum, auto
from typing import TypeAlias

from msgspec import Struct

from compactlint.base.source import Span
from compactlint.fixes.place import Place, members
from compactlint.syntax import ir


class Step(Enum):
    ELEMENT = auto()  # any position, or a key that is computed
    CALL = auto()  # the result of calling it
    TEXT = auto()  # it is written out in a string, or in the file that a string names


class Member(Struct, frozen=True):
    """A field or a method of one of the project's classes."""

    name: str


Path: TypeAlias = tuple[str | Step | Member, ...]


class Effect(Enum):
    EXTENDS = auto()  # a new key, element or piece of text, beside all that was there
    RENUMBERS = auto()
    RESHAPES = auto()  # another type, name or order


class Reading(IntEnum):
    """What becomes of a value, from harmless to harmful."""

    SENT = auto()  # by a request that the fix is meant for
    ENCODED = auto()  # as text, which goes nowhere else
    UNSEEN = auto()  # code outside the project may read it
    SHOWN = auto()  # other code prints, stores, sends or searches it, whatever its shape
    LOST = auto()  # it goes where it cannot be followed
    DEPENDED_ON = auto()  # other code relies on the very thing that changes


class Subject(Struct, frozen=True):
    """The expression that a fix changes."""

    place: Place
    effect: Effect
    keys: frozenset[str | Step] = frozenset()  # that change within it; with none, it is replaced as a whole
    option: Span | None = None  # where a number that is written elsewhere is meant to arrive
    changes_type: bool = False

    @property
    def is_text(self) -> bool:
        return self.effect is Effect.EXTENDS and not self.keys

    def is_bare(self, path: Path) -> bool:
        """Whether code gets a replaced value by itself or in a plain list, and so with nothing to say what it is."""
        return not path or (self.effect is Effect.RESHAPES and not self.keys and set(path) == {Step.ELEMENT})

    @property
    def may_change_truth(self) -> bool:
        node = self.place.node
        if isinstance(node, ir.Mapping | ir.Sequence):
            return all(isinstance(member, ir.Spread) for member in members(node))
        return isinstance(node, ir.Constant) and not node.value

    def belongs_at(self, value: Place, key: str | Step) -> bool:
        """Whether an entry is the one that the change is meant for, or a copy of that."""
        if self.keys or self.effect is Effect.EXTENDS or value.node.span.covers(self.place.node.span):
            return True
        if self.effect is Effect.RENUMBERS:
            is_keyword = isinstance(value.outer.parent, ir.Call)
            return is_keyword or (self.option is not None and value.node.span.covers(self.option))
        return isinstance(own := self.place.parent, ir.Pair) and key_of(own.key) == key


def key_of(node: ir.Node) -> str | Step:
    return node.value if isinstance(node, ir.Constant) and isinstance(node.value, str) else Step.ELEMENT
