"""What is known about each listed file without parsing it, kept up to date by reading only the files that changed."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Mapping
from functools import cached_property
from typing import TypeAlias

from stringzilla import contains, find

from compactlint.base.paths import as_prefix
from compactlint.base.source import UnreadableError
from compactlint.syntax.words import IMPORT_WORDS
from compactlint.workspace.contents import Contents
from compactlint.workspace.reading import Stamp
from compactlint.workspace.traits import BINARY, CODE, FAMILIES, MINIFIED, SKIPPED, searchable, traits_of

Entries: TypeAlias = dict[str, tuple[Stamp, int]]  # each file's stamp and traits
# A word and a folder; the family to look in; whether only in imports, and in the skipped files instead.
Search: TypeAlias = tuple[str, str, str, bool, bool]
Searches: TypeAlias = dict[Search, tuple[str, ...]]

_WORD_BYTE = re.compile(rb"\w")
# A line of an import, which may be no more than a list of names, or a quoted path.
_IMPORT_LINE = re.compile(
    rf"\b(?:{'|'.join(IMPORT_WORDS)})\b|".encode() + rb"""\bfrom\s*["']|^\s*["'`][^\s"'`]+["'`],?\s*$"""
    rb"|^\s*\w+(?: as \w+)?(?:,\s*\w+(?: as \w+)?)*,?\s*(?:[)\\#]|$)"
)
_LINE_REACH = 500  # bytes looked at on each side of a word


def rescan(
    old: Entries,
    stamps: Mapping[str, Stamp],
    skipped: Container[str],
    contents: Contents,
    on_error: Callable[[str, str], None],
) -> Entries:
    """The entries of these files. An unchanged file keeps the very entry that it had."""
    entries = {}
    for path, stamp in stamps.items():
        entry, verdict = old.get(path), SKIPPED * (path in skipped)
        if entry is None or stamp is None or entry[0] != stamp:
            contents.forget(path)
            try:
                entry = (stamp, traits_of(path, contents) | verdict)
            except UnreadableError as error:
                on_error(path, str(error))
                continue
        entries[path] = entry if entry[1] & SKIPPED == verdict else (stamp, entry[1] ^ SKIPPED)
    return entries


class Index:
    """One state of the listed files. `searches` holds the word searches made in it so far."""

    def __init__(self, entries: Entries, searches: Searches, contents: Contents) -> None:
        self.entries = entries
        self.searches = searches
        self._contents = contents
        self._by_traits: dict[int, list[str]] = {}

    def updated(self, entries: Entries) -> "Index":
        """The next state, with each earlier search repeated in the changed files alone."""
        changed = {path: entry for path, entry in entries.items() if self.entries.get(path) is not entry}
        stale = changed.keys() | (self.entries.keys() - entries.keys())
        if not stale:
            return self
        fresh = Index(changed, {}, self._contents)
        searches = {
            search: tuple(sorted({*found} - stale | {*fresh.containing(search)}))
            for search, found in self.searches.items()
        }
        return Index(entries, searches, self._contents)

    def having(self, trait: int) -> list[str]:
        return sorted(path for path, (_, traits) in self.entries.items() if traits & trait)

    def named(self, name: str) -> tuple[str, ...]:
        return tuple(self._by_name.get(name, ()))

    def containing(self, search: Search) -> tuple[str, ...]:
        if search not in self.searches:
            word, folder, family, in_import, skipped = search
            self.searches[search] = tuple(self._search(word, _below(self._code(family, skipped), folder), in_import))
        return self.searches[search]

    def _search(self, word: str, paths: Collection[str], in_import: bool) -> Iterable[str]:
        needle, read = word.encode(errors="replace"), self._contents.read
        for path in paths:
            try:
                data = searchable(read(path))
            except UnreadableError:
                continue
            if contains(data, needle) and any(not in_import or _may_import(data, at) for at in _places(data, needle)):
                yield path

    def _code(self, family: str, skipped: bool) -> list[str]:
        """The files of a family, sorted."""
        wanted = FAMILIES[family] | SKIPPED * skipped
        if wanted not in self._by_traits:
            asked = CODE | SKIPPED | BINARY | MINIFIED
            self._by_traits[wanted] = sorted(path for path, entry in self.entries.items() if entry[1] & asked == wanted)
        return self._by_traits[wanted]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path, (_, traits) in sorted(self.entries.items()):
            if not traits & SKIPPED:
                by_name[path.rpartition("/")[2]].append(path)
        return by_name


def _below(paths: list[str], folder: str) -> list[str]:
    prefix = as_prefix(folder)
    # "0" is the character after "/".
    return paths[bisect_left(paths, prefix) : bisect_left(paths, prefix[:-1] + "0")]


def _places(data: bytes, word: bytes) -> Iterable[int]:
    start = find(data, word)
    while start >= 0:
        # In a notebook, a word at the start of a line can follow the `n` of an escaped line end.
        starts_word = start == 0 or not _WORD_BYTE.match(data, start - 1) or data.endswith((b"\\n", b"\\t"), 0, start)
        if starts_word and not _WORD_BYTE.match(data, start + len(word)):
            yield start
        start = find(data, word, start + 1)


def _may_import(data: bytes, at: int) -> bool:
    before, after = data[max(0, at - _LINE_REACH) : at], data[at : at + _LINE_REACH]
    return bool(_IMPORT_LINE.search(before.rpartition(b"\n")[2] + after.partition(b"\n")[0]))
