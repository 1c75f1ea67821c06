"""What a rule wants changed, said without any syntax. Keys are already in the user's spelling."""

from enum import Enum, auto
from typing import TypeAlias

from msgspec import Struct

from compactlint.base.source import Span

# Scalars, lists and dicts are written in the file's own syntax. A span stands for the code that it covers.
Data: TypeAlias = "str | int | bool | Span | list[Data] | dict[str, Data] | None"


class SetKey(Struct, frozen=True):
    """Add an entry to a mapping, or a keyword to a call; an existing one gets the new value."""

    container: Span
    key: str
    value: Data


class RenameKey(Struct, frozen=True):
    key: Span
    name: str


class ReplaceValue(Struct, frozen=True):
    target: Span
    value: Data


class ReplaceName(Struct, frozen=True):
    """Replace one name in a string literal, which may list several."""

    string: Span
    old: str
    new: str


class SetNumber(Struct, frozen=True):
    """Change the number that an option takes. One written elsewhere changes only if nothing else reads it."""

    number: Span
    option: Span  # the expression in the option's place
    value: int


class AddElement(Struct, frozen=True):
    sequence: Span
    value: Data
    first: bool = False


class MoveFirst(Struct, frozen=True):
    """Move an element to the front of the list literal that holds it."""

    element: Span


class Prepend(Struct, frozen=True):
    """Make the call that appends an element put it first instead."""

    element: Span


class AppendText(Struct, frozen=True):
    """Add to the end of a string literal or template, ahead of any closing white space."""

    string: Span
    text: str


class ReadAttribute(Struct, frozen=True):
    """Replace an expression with `owner.name`, or with `owner["name"]` where Python needs a subscript."""

    target: Span
    owner: Span
    name: str
    subscript: bool = False


class Role(Enum):
    """How new code stands in for its target."""

    VALUE = auto()
    ELEMENTS = auto()  # it is a list, spread where the target was one element
    CONTENT = auto()  # the target is a call that makes a message, and only its content is replaced


class Access(Struct, frozen=True):
    """One access on the way from a variable to a part of its value."""

    name: str | int
    is_key: bool = False  # Python needs a subscript
    is_call: bool = False
    waits: bool = False  # in asynchronous code, the result has to be awaited


class ReadVariable(Struct, frozen=True):
    """Replace an expression with a part of a variable. A variable that only the expression used is removed."""

    target: Span
    variable: Span  # where it is assigned
    steps: tuple[Access, ...]
    role: Role = Role.VALUE
    to_data: str = ""  # the method that turns each element into plain data, where the elements are objects


class JoinText(Struct, frozen=True):
    """Replace a read of the first block's text with the text of all text blocks."""

    read: Span


_ValueIntent: TypeAlias = SetKey | RenameKey | ReplaceValue | ReplaceName | SetNumber | AppendText
_ListIntent: TypeAlias = AddElement | MoveFirst | Prepend
Intent: TypeAlias = _ValueIntent | _ListIntent | ReadAttribute | ReadVariable | JoinText


class Remedy(Struct, frozen=True):
    """Intents that apply together or not at all.

    A rule calls it safe if there is one right answer. It stays so only if nothing but the request reads what changes.
    """

    title: str
    intents: tuple[Intent, ...]
    is_safe: bool = False
