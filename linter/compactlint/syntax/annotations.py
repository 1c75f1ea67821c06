"""The class that a type annotation names. Both languages spell types alike, and Python's may be in quotes."""

import re
from functools import lru_cache

_NOISE = re.compile(r"""(?:#|//)[^\r\n]*|/\*.*?\*/|["'\s]""", re.DOTALL)
_PUNCTUATION = re.compile(r"[\[\]<>(){}|,]")
_TYPE = re.compile(r"([\w$.]+)(?:[\[<](.+)[\]>])?")
_NOTHING = frozenset({"", "None", "null", "undefined", "void"})
_LONGEST = 500  # anything longer is a structure, not a class's name

_UNIONS = frozenset({"Optional", "Union"})
# Types that stand for one of their arguments.
_WRAPPERS = {
    "Annotated": slice(1),
    "Awaitable": slice(1),
    "ClassVar": slice(1),
    "Coroutine": slice(-1, None),
    "Final": slice(1),
    "Promise": slice(1),
    "PromiseLike": slice(1),
    "Readonly": slice(1),
    **dict.fromkeys(_UNIONS, slice(None)),
}


@lru_cache(maxsize=1024)
def class_named_by(annotation: str) -> str | None:
    """The dotted name, without wrappers, null or type arguments; None unless exactly one class is named."""
    text = _NOISE.sub("", annotation)
    names = _classes(text) if len(text) <= _LONGEST else set()
    return names.pop() if len(names) == 1 else None


def _classes(union: str) -> set[str | None]:
    names: set[str | None] = set()
    for member in _split(union, "|"):
        if member in _NOTHING:
            continue
        if not (match := _TYPE.fullmatch(member)) or member.endswith("[]"):
            names.add(None)
        elif chosen := _WRAPPERS.get(match[1].rpartition(".")[2]):
            names.update(*map(_classes, _split(match[2] or "", ",")[chosen]))
        else:
            names.add(match[1])
    return names


def _split(text: str, separator: str) -> list[str]:
    """Splits at the separators that lie outside all brackets."""
    pieces, start, depth = [], 0, 0
    for mark in _PUNCTUATION.finditer(text):
        depth += (mark[0] in "[<({") - (mark[0] in "]>)}")
        if mark[0] == separator and depth == 0:
            pieces.append(text[start : mark.start()])
            start = mark.end()
    return [*pieces, text[start:]]
