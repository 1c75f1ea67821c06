"""What a byte search tells about a file, without parsing it."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import suppress

from stringzilla import contains

from compactlint.base.families import JAVASCRIPT, PYTHON
from compactlint.base.source import SHEBANG_BYTES, Language, UnreadableError, has_suffix, language_of
from compactlint.spec.markers import mentions_feature, names_typed_feature
from compactlint.workspace.contents import Contents

# Bits of a plain integer, since thousands of them are cached and tested in each run.
MENTIONS_FEATURE = 1
HAS_IGNORE_COMMENT = 2
BINARY = 4
MINIFIED = 8
CALLS_SDK = 16  # as well as mentioning a feature
FAMILIES = {PYTHON.name: 32, JAVASCRIPT.name: 64}
CODE = sum(FAMILIES.values())
OTHER_LANGUAGE = 128  # or no code at all
SKIPPED = 256  # discovery's verdict, which is kept with these so that one index serves all files

_HEAD_BYTES = 1024
_MINIFIED_BYTES = 10_000
_MINIFIED_LINE_BYTES = 400  # on average
_SAMPLE_BYTES = 2**20
_STRING_OR_COMMENT = re.compile(
    rb""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\.)*+`|(?<![^\s;])//[^\r\n]*+""", re.DOTALL
)
_JOINED_STRINGS = re.compile(rb'""(?:[ ,+]++"")++')  # once they are emptied


def searchable(data: bytes) -> bytes:
    """The bytes to search for ASCII words. In UTF-16 these have NULs between their letters."""
    return data.replace(b"\0", b"") if b"\0" in data[:_HEAD_BYTES] else data


def traits_of(path: str, contents: Contents) -> int:
    head = b""
    if not has_suffix(path):
        with suppress(UnreadableError), contents.open(path) as stream:
            head = stream.read(SHEBANG_BYTES)
        if not head.startswith(b"#!"):
            return OTHER_LANGUAGE
    language = language_of(path, head)
    traits = OTHER_LANGUAGE if language is None else FAMILIES.get(language.family.name, 0)
    for number, chunk in enumerate(contents.chunks(path)):
        if number == 0 and language:
            if b"\0" in chunk[:_HEAD_BYTES] and not chunk.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
                traits |= BINARY
            elif language is Language.JAVASCRIPT and _is_minified(chunk):
                traits |= MINIFIED
        text = searchable(chunk)
        if mentions_feature(text) or (language is None and names_typed_feature(text)):
            traits |= MENTIONS_FEATURE | CALLS_SDK * contains(text, b"beta.messages.")
        if language and contains(text, b"compactlint:"):
            traits |= HAS_IGNORE_COMMENT
    return traits


def _is_minified(data: bytes) -> bool:
    """Whether the lines are long with code, and not with a prompt or an inline source map."""
    if len(data) <= _MINIFIED_BYTES or not _has_long_lines(data):
        return False
    code = _STRING_OR_COMMENT.sub(b'""', data[:_SAMPLE_BYTES])
    return _has_long_lines(_JOINED_STRINGS.sub(b'""', code))


def _has_long_lines(data: bytes) -> bool:
    return len(data) > ((data.count(b"\n") or data.count(b"\r")) + 1) * _MINIFIED_LINE_BYTES
