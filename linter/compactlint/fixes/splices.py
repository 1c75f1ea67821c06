"""Replacements in a text, by offset."""

from collections.abc import Iterable
from typing import NamedTuple


class UncertainError(Exception):
    """The place for an edit is not certain, so no fix is offered."""


class Splice(NamedTuple):
    start: int
    end: int
    content: str

    @property
    def reach(self) -> range:
        """The offsets that it touches. Both ends count: neighbours were planned without each other's commas."""
        return range(self.start, self.end + 1)


def insertion(offset: int, content: str) -> Splice:
    return Splice(offset, offset, content)


def spliced(text: str, splices: Iterable[Splice]) -> str:
    pieces, offset = [], 0
    for splice in sorted(splices):
        pieces += [text[offset : splice.start], splice.content]
        offset = splice.end
    return "".join([*pieces, text[offset:]])
