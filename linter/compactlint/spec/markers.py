"""The byte search that decides which files are worth parsing."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from stringzilla import contains, find

_BEFORE, _AFTER = 24, 160  # how far a pattern may reach on each side of its anchor


def _is_json(data: bytes) -> bool:
    return data[:200].lstrip(b"\xef\xbb\xbf \t\r\n")[:1] in (b"{", b"[", b"/")


def _mixes_retention(data: bytes) -> bool:
    """Whether a file sends messages, and names a model that keeps only the last turn's thinking."""
    return contains(data, b"messages") and any(contains(data, name) for name in _last_turn_models())


@cache
def _last_turn_models() -> list[bytes]:
    from compactlint.spec.data import load

    rows = [row for row in load("models")["models"] if row.get("thinking_retention") == "last_turn"]
    return [re.sub(r"-\d{8}$", "", row["id"]).encode() for row in rows]


# A plain search is many times quicker than a regular expression, so each pattern is tried only around its anchor.
# A pattern with a condition counts only in a file that meets it.
_MARKERS: dict[bytes, list[tuple[bytes, Callable[[bytes], bool] | None]]] = {
    b"ompact": [
        (rb"compact[a-z]{0,3}_\d{8}|compact-2026-01-12|AnthropicCompaction[\s\\]*(?:\(|as\b)", None),
        (rb"compact_?[bB]efore_?[nN]ext_?[tT]urn\s*\(", None),
        (rb"compaction_?[cC]ontrol\b", lambda data: contains(data, b"unner")),
        (rb"compact_threshold", lambda data: contains(data, b"litellm")),
        (rb'"type":\s*"compaction"', lambda data: _is_json(data) and contains(data, b'"messages"')),
    ],
    b"clear_t": [(rb"clear_t[a-z_]{3,12}_\d{8}", None)],
    b"anagement": [
        (rb"context_?[mM]anagement\W{0,4}[:=][\s\\n\"',]*[{\[(d-][\s\w\\\"',({]{0,60}?\b(?:edits|type)\b", None)
    ],
    b"summarize": [
        (rb"type\W{1,8}summarize\\?[\"'\s]", lambda data: contains(data, b"ompaction") or contains(data, b"OMPACT"))
    ],
    b"udget": [(rb"budget_?[tT]okens\\?[\"']?\s*[:=]", _mixes_retention)],
}


def _search(data: bytes) -> Iterator[tuple[int, int]]:
    for anchor, patterns in _MARKERS.items():
        if (first := find(data, anchor)) < 0:
            continue
        for pattern, condition in patterns:
            if condition is None or condition(data):
                yield from _around(data, anchor, first, re.compile(pattern))


def _around(data: bytes, anchor: bytes, at: int, pattern: re.Pattern[bytes]) -> Iterator[tuple[int, int]]:
    done = 0
    while at >= 0:
        match = pattern.search(data, max(done, at - _BEFORE), at + _AFTER)
        if match and match.start() <= at:
            yield match.span()
            done = match.end()
        at = find(data, anchor, max(done, at + 1))


def mentions(data: bytes) -> list[tuple[int, int]]:
    """The byte ranges at which a file mentions a feature."""
    return sorted(_search(data))


def mentions_feature(data: bytes) -> bool:
    return next(_search(data), None) is not None


def names_typed_feature(data: bytes) -> bool:
    """Whether code uses a feature through the classes and constants of the SDKs for Go, Java, C#, Ruby or PHP."""
    from compactlint.spec.data import load

    return any(
        contains(data, name.encode()) for feature in load("features").values() for name in feature["typed_names"]
    )
