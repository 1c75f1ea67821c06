"""What a rule wants changed, said without any syntax. Keys are already in the user's spelling."""

from dataclasses import dataclass
from typing import TypeAlias

from compactlint.syntax.source import Span

# Scalars, lists and dicts are written in the file's own syntax. A span stands for the code that it covers.
Data: TypeAlias = "str | int | bool | Span | list[Data] | dict[str, Data] | None"


@dataclass(frozen=True, slots=True)
class SetKey:
    """Add an entry to a mapping, or a keyword to a call; an existing one gets the new value."""

    container: Span
    key: str
    value: Data


@dataclass(frozen=True, slots=True)
class RenameKey:
    key: Span
    name: str


@dataclass(frozen=True, slots=True)
class ReplaceValue:
    target: Span
    value: Data


@dataclass(frozen=True, slots=True)
class AddElement:
    sequence: Span
    value: Data
    first: bool = False


@dataclass(frozen=True, slots=True)
class MoveFirst:
    """Move an element to the front of the list literal that holds it."""

    element: Span


@dataclass(frozen=True, slots=True)
class AppendText:
    """Add to the end of a string literal or template, ahead of any closing white space."""

    string: Span
    text: str


@dataclass(frozen=True, slots=True)
class ReadAttribute:
    """Replace an expression with `owner.name`, or with `owner["name"]` where Python needs a subscript."""

    target: Span
    owner: Span
    name: str
    subscript: bool = False


Intent: TypeAlias = SetKey | RenameKey | ReplaceValue | AddElement | MoveFirst | AppendText | ReadAttribute


@dataclass(frozen=True, slots=True)
class Remedy:
    """Intents that apply together or not at all. Safe means that there is one right answer."""

    title: str
    intents: tuple[Intent, ...]
    is_safe: bool = False
