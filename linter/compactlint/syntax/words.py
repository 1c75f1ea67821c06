"""Finds where a name is used from the text alone, so that only those places need parsing."""

import re
from functools import lru_cache

from compactlint.syntax.source import Source, Span

MUTATORS = frozenset(
    {"add", "add_argument", "append", "clear", "extend", "insert", "pop", "push", "remove", "set", "set_defaults"}
    | {"setdefault", "splice", "unshift", "update", "use"}
)
IMPORT_WORDS = ("import", "import_module", "require")
_REACH = 200  # characters looked at on each side of a name
_CHANGE = re.compile(
    r"(?P<path>(?:\[[^\]\n]*\]|\.\w+)*?)"
    rf"(?:\s*(?::[^=\n(]+)?(?:[-+*|]|\|\||\?\?)?=(?![=>])|\+\+|--|\.(?P<method>{'|'.join(sorted(MUTATORS))})\()"
)


def occurrences(word: str, within: Span) -> list[Span]:
    text, found = within.source.text, []
    start = text.find(word, within.start, within.end)
    while start >= 0:
        end = start + len(word)
        if not _is_word(text[start - 1 : start]) and not _is_word(text[end : end + 1]):
            found.append(Span(within.source, start, end))
        start = text.find(word, end, within.end)
    return found


def changes(name: str, within: Span, *, is_attribute: bool) -> list[tuple[Span, bool]]:
    """The places that may change a variable or an attribute of `self`, each with whether it is rebound there."""
    text, found = within.source.text, []
    for place in occurrences(name, within):
        if (change := _CHANGE.match(text, place.end, place.end + _REACH)) is None:
            continue
        before = text[max(0, place.start - _REACH) : place.start].rpartition("\n")[2].strip()
        is_rebound = not change["path"] and not change["method"]
        if is_attribute:
            reaches = before.endswith(("self.", "this.", "cls."))
        elif is_rebound and within.source.language.is_python:
            reaches = not before and name in _declared_global(within.source)
        else:
            reaches = not before.endswith((".", "const", "let", "var"))
        if reaches:
            found.append((place, is_rebound))
    return found


@lru_cache(maxsize=64)
def _declared_global(source: Source) -> set[str]:
    return {name.strip() for line in re.findall(r"global ([\w ,]+)", source.text) for name in line.split(",")}


def _is_word(character: str) -> bool:
    return character.isalnum() or character in ("_", "$")
