"""Replacements in a text, by offset."""

from collections.abc import Iterable
from typing import NamedTuple


class UncertainError(Exception):
    """The place for an edit is not certain, so no fix is offered."""


class Splice(NamedTuple):
    start: int
    end: int
    content: str

    def touches(self, other: "Splice") -> bool:
        """Neighbours count: each was planned without knowing of the other's commas."""
        return self.start <= other.end and other.start <= self.end


def insertion(offset: int, content: str) -> Splice:
    return Splice(offset, offset, content)


def spliced(text: str, splices: Iterable[Splice]) -> str:
    pieces, offset = [], 0
    for splice in sorted(splices):
        pieces += [text[offset : splice.start], splice.content]
        offset = splice.end
    return "".join([*pieces, text[offset:]])
