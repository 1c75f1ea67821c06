"""Carries edits of a notebook's code over to its JSON."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from compactlint.base.source import Source
from compactlint.fixes.splices import Splice, UncertainError, spliced

_PUNCTUATION = re.compile(r"[\s,:]*")
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


class _Member(NamedTuple):
    key: str | None
    start: int
    end: int


def splice_notebook(document: str, source: Source, splices: list[Splice]) -> str:
    """Only the changed strings are written anew. Magics stay, since the source holds blanks of their length."""
    cells = list(_members(document, _member(document, document.index("{"), "cells").start))
    ends = [*(offset for offset, _ in source.cells[1:]), len(source.text)]
    rewrites = []
    for (offset, number), end in zip(source.cells, ends, strict=True):
        own = [Splice(start - offset, stop - offset, new) for start, stop, new in splices if offset <= start < end]
        if own:
            strings = _member(document, cells[number - 1].start, "source")
            code = "".join(json.loads(document[strings.start : strings.end]))
            if any(code[start:stop] != source.text[offset + start : offset + stop] for start, stop, _ in own):
                raise UncertainError  # it would overwrite a magic, or reach into the next cell
            rewrites.append(_rewrite(document, strings, spliced(code, own)))
    return spliced(document, rewrites)


def _rewrite(document: str, strings: _Member, code: str) -> Splice:
    ascii_only = document.removeprefix("\ufeff").isascii()
    if document[strings.start] == '"':
        return Splice(strings.start, strings.end, json.dumps(code, ensure_ascii=ascii_only))
    old = list(_members(document, strings.start))
    spellings = {json.loads(document[start:end]): document[start:end] for _, start, end in old}
    gap = document[old[0].end : old[1].start] if len(old) > 1 else "," + document[strings.start + 1 : old[0].start]
    new = (spellings.get(line) or json.dumps(line, ensure_ascii=ascii_only) for line in _LINE.findall(code))
    return Splice(old[0].start, old[-1].end, gap.join(new))


def _member(document: str, start: int, key: str) -> _Member:
    return {member.key: member for member in _members(document, start)}[key]


def _members(document: str, start: int) -> Iterator[_Member]:
    """Where the values lie in the object or array that opens at `start`."""
    read = json.JSONDecoder().raw_decode
    offset = start + 1
    while document[offset := _past_punctuation(document, offset)] not in "]}":
        key = None
        if document[start] == "{":
            key, offset = read(document, offset)
            offset = _past_punctuation(document, offset)
        _, end = read(document, offset)
        yield _Member(key, offset, end)
        offset = end


def _past_punctuation(document: str, offset: int) -> int:
    match = _PUNCTUATION.match(document, offset)
    return match.end() if match else offset
