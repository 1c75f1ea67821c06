"""Finds where a name is used from the text alone, so that only those places need parsing."""

import re

from compactlint.syntax.source import Span

MUTATORS = frozenset(
    {"add", "add_argument", "append", "clear", "extend", "insert", "pop", "push", "remove", "set", "set_defaults"}
    | {"setdefault", "splice", "unshift", "update", "use"}
)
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
        before = text[text.rfind("\n", 0, place.start) + 1 : place.start].strip()
        if (change := _CHANGE.match(text, place.end)) is None:
            continue
        is_rebound = not change["path"] and not change["method"]
        if is_attribute:
            reaches = before.endswith(("self.", "this.", "cls."))
        elif is_rebound and within.source.language.is_python:
            reaches = not before and re.search(rf"\bglobal\b[^\n]*\b{re.escape(name)}\b", text) is not None
        else:
            reaches = not before.endswith((".", "const", "let", "var"))
        if reaches:
            found.append((place, is_rebound))
    return found


def _is_word(character: str) -> bool:
    return character.isalnum() or character in ("_", "$")
