"""What a byte search tells about a file, without parsing it."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable

from stringzilla import contains

from compactlint.api.markers import mentions_feature
from compactlint.syntax.source import Language, language_of

# Bits of a plain integer, since thousands of them are cached and tested in each run.
MENTIONS_FEATURE = 1
HAS_IGNORE_COMMENT = 2
BINARY = 4
MINIFIED = 8
CALLS_SDK = 16  # as well as mentioning a feature

_HEAD_BYTES = 1024
_MINIFIED_BYTES = 10_000
_MINIFIED_LINE_BYTES = 400  # on average


def searchable(data: bytes) -> bytes:
    """The bytes to search for ASCII words. In UTF-16 these have NULs between their letters."""
    return data.replace(b"\0", b"") if b"\0" in data[:_HEAD_BYTES] else data


def traits_of(path: str, chunks: Iterable[bytes]) -> int:
    traits = 0
    for number, chunk in enumerate(chunks):
        if number == 0:
            if b"\0" in chunk[:_HEAD_BYTES] and not chunk.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
                traits |= BINARY
            elif language_of(path) is Language.JAVASCRIPT and _is_minified(chunk):
                traits |= MINIFIED
        text = searchable(chunk)
        if mentions_feature(text):
            traits |= MENTIONS_FEATURE | CALLS_SDK * contains(text, b"beta.messages.")
        if contains(text, b"compactlint:"):
            traits |= HAS_IGNORE_COMMENT
    return traits


def _is_minified(data: bytes) -> bool:
    lines = (data.count(b"\n") or data.count(b"\r")) + 1
    return len(data) > _MINIFIED_BYTES and len(data) > lines * _MINIFIED_LINE_BYTES
