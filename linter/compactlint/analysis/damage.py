"""Finds the mentions of a feature that lie in text which cannot be parsed."""

import json
from bisect import bisect_left
from collections.abc import Iterator

from compactlint.base.source import Damage, Span, UnreadableError
from compactlint.spec.markers import mentions
from compactlint.syntax.damage import damage_over, total_damage
from compactlint.syntax.ir import Module
from compactlint.syntax.navigation import children
from compactlint.syntax.parse import parse
from compactlint.workspace.workspace import RecordingFiles


def damaged_mentions(module: Module) -> list[Damage]:
    # With one byte to a character, the offsets hold for the text.
    ranges = sorted(mentions(module.source.text.encode("ascii", "replace")))
    if not module.source.language.is_data:
        _load_around([start for start, _ in ranges], module)
    if not module.damage:
        return []
    found = (damage_over(Span(module.source, start, end), module) for start, end in ranges)
    return [damage for damage in dict.fromkeys(found) if damage]


def _load_around(offsets: list[int], module: Module) -> None:
    """Damage inside a function shows only once that function is loaded."""
    pending = list(module.body)
    while pending:
        node = pending.pop()
        if bisect_left(offsets, node.span.start) < bisect_left(offsets, node.span.end):
            pending += children(node)


def damaged_lines(path: str, files: RecordingFiles) -> Iterator[Damage]:
    for number, line in files.log_entries(path):
        if isinstance(line, str):
            yield total_damage(path, line, number)
        elif not _is_strict_json(line.text):
            try:
                yield from damaged_mentions(parse(line))[:1]
            except UnreadableError as error:
                yield total_damage(path, str(error), number)


def _is_strict_json(text: str) -> bool:
    """Nearly every line of a log is, and this is far quicker than a parse with positions."""
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
