"""Finds the mentions of a feature that lie in text which cannot be parsed."""

import json
from bisect import bisect_left
from collections.abc import Iterator

from compactlint.base.families import DATA
from compactlint.base.source import ParseError, Span, UnreadableError
from compactlint.spec.markers import mentions
from compactlint.syntax.errors import error_over, whole_file_error
from compactlint.syntax.ir import Module
from compactlint.syntax.navigation import children
from compactlint.syntax.parse import parse
from compactlint.workspace.workspace import RecordingFiles


def errors_over_mentions(module: Module) -> list[ParseError]:
    # With one byte to a character, the offsets hold for the text.
    ranges = sorted(mentions(module.source.text.encode("ascii", "replace")))
    if module.source.family is not DATA:
        _load_around([start for start, _ in ranges], module)
    if not module.errors:
        return []
    found = (error_over(Span(module.source, start, end), module) for start, end in ranges)
    return [error for error in dict.fromkeys(found) if error]


def _load_around(offsets: list[int], module: Module) -> None:
    """A parse error inside a function shows only once that function is loaded."""
    pending = list(module.body)
    while pending:
        node = pending.pop()
        if bisect_left(offsets, node.span.start) < bisect_left(offsets, node.span.end):
            pending += children(node)


def errors_in_log(path: str, files: RecordingFiles) -> Iterator[ParseError]:
    for number, line in files.log_entries(path):
        if isinstance(line, str):
            yield whole_file_error(path, line, number)
        elif not _is_strict_json(line.text):
            try:
                yield from errors_over_mentions(parse(line))[:1]
            except UnreadableError as error:
                yield whole_file_error(path, str(error), number)


def _is_strict_json(text: str) -> bool:
    """Nearly every line of a log is, and this is far quicker than a parse with positions."""
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
