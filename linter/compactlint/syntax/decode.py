"""A file's bytes as a source."""

import codecs
import io
import tokenize

from compactlint.base.source import Language, Source, UnreadableError, language_of
from compactlint.syntax.limits import MAX_FILE_BYTES

_ZERO_BYTES_IN_TEXT = 0.01  # a script may hold a few, as separators in its strings


def decode(path: str, data: bytes) -> Source:
    """Raises `UnreadableError`, which names the cause."""
    language = language_of(path, data)
    if language is None:
        raise UnreadableError("not a kind of file that compactlint reads")
    if len(data) > MAX_FILE_BYTES:
        raise UnreadableError(f"larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB")
    if data.count(0) > len(data) * _ZERO_BYTES_IN_TEXT:
        raise UnreadableError("a binary file, or UTF-16 text; save it as UTF-8")
    encoding = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
    try:
        if language is Language.PYTHON:
            encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UnreadableError(f"not valid {encoding.removesuffix('-sig').upper()} (line {line})") from error
    except (SyntaxError, LookupError, UnicodeError) as error:
        raise UnreadableError(f"not valid UTF-8, and no usable coding line: {error}") from error
    if language is Language.NOTEBOOK:
        from compactlint.syntax.notebook import read_notebook

        return read_notebook(path, text)
    return Source(path, language, text, encoding)
