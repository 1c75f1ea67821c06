"""Finds where a name is used from the text alone, so that only those places need parsing."""

import re
from functools import lru_cache
from itertools import takewhile
from typing import TypeAlias

from msgspec import Struct

from compactlint.base.families import PYTHON
from compactlint.base.source import Source, Span

KeyPath: TypeAlias = tuple[str | None, ...]  # None is any key or element

MUTATORS = frozenset(
    {"add", "add_argument", "append", "clear", "extend", "insert", "pop", "push", "remove", "set", "set_defaults"}
    | {"setdefault", "splice", "unshift", "update", "use"}
)
IMPORT_WORDS = ("import", "import_module", "require")
_REACH = 200  # characters looked at on each side of a name
_STEP = re.compile(r"""\.(\w+)|\[(?:["'`]([\w-]+)["'`]|[^\]\n]*)\]""")
_PATH = r"(?P<path>(?:\[[^\]\n]*\]|\.\w+)*?)"
_PLAIN_PATH = re.compile(r"(?:\[[^\]\n]*\]|\.\w+\b(?!\())*")
_NAMES_ELEMENT = re.compile(r"\bfor\b.*?(\w+) (?:in|of)$|\[([\w, ]+)\] =$")
_NAMES_PART = re.compile(r"(?:const |let |var )?(\w+)(?::[^=]+)? =")
_END_OF_STATEMENT = re.compile(r"!?(?: as [^;\n]+)?[ \t]*(?:[;#\r\n]|//)")
_TAKE_TARGET = ("setattr(", "Object.assign(")
_AS_TARGET = re.compile(rf"{_PATH}(?P<method>,)")
_CHANGE = re.compile(
    rf"{_PATH}(?:\s*(?::[^=\n(]+)?(?:[-+*|]|\|\||\?\?)?=(?![=>])|\+\+|--|\.(?P<method>{'|'.join(sorted(MUTATORS))})\()"
)


class Change(Struct, frozen=True):
    place: Span
    path: KeyPath  # from the name down to what is set

    @property
    def rebinds(self) -> bool:
        return not self.path


def occurrences(word: str, within: Span) -> list[Span]:
    text, found = within.source.text, []
    start = text.find(word, within.start, within.end)
    while start >= 0:
        end = start + len(word)
        if not _is_word(text[start - 1 : start]) and not _is_word(text[end : end + 1]):
            found.append(Span(within.source, start, end))
        start = text.find(word, end, within.end)
    return found


def changes(name: str, within: Span, *, owners: tuple[str, ...] = ()) -> list[Change]:
    """The places that may change a variable, or an attribute of one of some owners, such as `self`."""
    text, found = within.source.text, []
    for place in occurrences(name, within):
        before = text[max(0, place.start - _REACH) : place.start].rpartition("\n")[2].strip()
        prefix = next((f"{owner}." for owner in owners if before.endswith(f"{owner}.")), None if owners else "")
        if prefix is None:
            continue
        before = before.removesuffix(prefix)
        if (path := _changed_path(place, before)) is None:
            found += _changes_through_alias(place, before.strip())
            continue
        if not path and not owners and within.source.family is PYTHON:
            reaches = not before and name in _declared_global(within.source)
        else:
            reaches = bool(owners) or not before.endswith((".", "const", "let", "var"))
        if reaches:
            found.append(Change(place, path))
    return found


def _changes_through_alias(place: Span, before: str) -> list[Change]:
    """What the next lines set on a part that has been given a name, as by `for edit in edits` or `edit = edits[0]`."""
    text = place.source.text
    steps = match[0] if (match := _PLAIN_PATH.match(text, place.end)) else ""
    is_shared = ":" not in steps and _END_OF_STATEMENT.match(text, place.end + len(steps))  # a slice is a copy
    if binding := _NAMES_ELEMENT.search(before):
        names, part = re.findall(r"\w+", binding[1] or binding[2]), (*_keys_in(steps), None)
    elif is_shared and (binding := _NAMES_PART.fullmatch(before)):
        names, part = [binding[1]], _keys_in(steps)
    else:
        return []
    after = Span(place.source, place.end, place.end + _REACH * 2)
    return [Change(place, (*part, *path)) for name in names for path in _set_until_rebound(name, after)]


def _set_until_rebound(name: str, within: Span) -> list[KeyPath]:
    paths = (_changed_path(use, "") for use in occurrences(name, within))
    return [path for path in takewhile(lambda path: path != (), paths) if path]


def _keys_in(path: str) -> KeyPath:
    return tuple(attribute or literal or None for attribute, literal in _STEP.findall(path))


def _changed_path(place: Span, before: str) -> KeyPath | None:
    pattern = _AS_TARGET if before.endswith(_TAKE_TARGET) else _CHANGE
    if (change := pattern.match(place.source.text, place.end, place.end + _REACH)) is None:
        return None
    keys = _keys_in(change["path"])
    return (*keys, None) if change["method"] else keys


@lru_cache(maxsize=64)
def _declared_global(source: Source) -> set[str]:
    return {name.strip() for line in re.findall(r"global ([\w ,]+)", source.text) for name in line.split(",")}


def _is_word(character: str) -> bool:
    return character.isalnum() or character in ("_", "$")
