"""The byte search that decides which files are worth parsing."""

import re

# Each pattern is tried only where its anchor occurs: `bytes.find` is many times quicker than a regular expression.
_PATTERNS = {
    b"ompact": (
        rb"compact_\d{8}|compact-2026-?01-?12|AnthropicCompaction\(|NativeCompaction\(|compaction_?[cC]ontrol"
        rb"|compact_?[tT]hreshold|\bcompaction\W{1,4}(?:=|:)[\s\S]{0,80}?summari[sz]e|\bcompaction\W{0,2}\s*[:=]\s*\{"
        rb"|type\W{1,8}compaction\W{1,8}(?:content|signature)"
    ),
    b"clear_t": rb"clear_t(?:ool|hinking)\w*_\d{8}",
    b"anagement": rb"context_?[mM]anagement\W{0,3}\s*[:=]\s*\W{0,4}\s*(?:edits|type)\b",
}
_SEARCHES = [(anchor, re.compile(pattern)) for anchor, pattern in _PATTERNS.items()]


def mentions(data: bytes) -> list[tuple[int, int]]:
    """The byte ranges at which a file mentions a feature."""
    return [match.span() for anchor, pattern in _SEARCHES if anchor in data for match in pattern.finditer(data)]


def mentions_feature(data: bytes) -> bool:
    return any(anchor in data and pattern.search(data) for anchor, pattern in _SEARCHES)
