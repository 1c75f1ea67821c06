"""Shows a change as a patch."""

import difflib
import io
import os
import re

from compactlint.fixes.change import Change


def unified_diff(change: Change, shown_path: str) -> str:
    """A patch that `git apply` accepts. Bytes that aren't UTF-8 are in it as `surrogateescape` leaves them."""
    before, after = (_lines(text.encode(change.source.encoding)) for text in (change.original, change.text))
    patch = difflib.unified_diff(before, after, _label(f"a/{shown_path}"), _label(f"b/{shown_path}"))
    return "".join(line if line.endswith("\n") else line + "\n\\ No newline at end of file\n" for line in patch)


def _lines(data: bytes) -> list[str]:
    """Lines as git counts them: a carriage return ends none."""
    return [line.decode("utf-8", "surrogateescape") for line in io.BytesIO(data)]


def _label(path: str) -> str:
    if path.isprintable() and not re.search(r'["\\]', path):
        return path + "\t" * (" " in path)
    escaped = re.sub(rb'[^ -~]|["\\]', lambda match: b"\\%03o" % match[0][0], os.fsencode(path))
    return f'"{escaped.decode()}"'
