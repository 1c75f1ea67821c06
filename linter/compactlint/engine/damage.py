"""Finds the mentions of a feature that lie in text which cannot be parsed."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import partial
from itertools import takewhile

from compactlint.api.markers import mentions
from compactlint.project.workspace import RecordingFiles
from compactlint.syntax import ir
from compactlint.syntax.ir import Damage, Module
from compactlint.syntax.navigation import children, path_to
from compactlint.syntax.parse import parse
from compactlint.syntax.source import Language, Source, Span, UnreadableError, language_of

_HOLDS_STATEMENTS = (ir.Function, ir.Class, ir.If, ir.Switch, ir.Case, ir.For, ir.While, ir.Block, ir.Try)


def damaged_mentions(module: Module) -> list[Damage]:
    # With one byte to a character, the offsets hold for the text.
    ranges = sorted(mentions(module.source.text.encode("ascii", "replace")))
    if not module.source.language.is_data:
        _load_around([start for start, _ in ranges], module)
    if not module.damage:
        return []
    found = (_damage_over(Span(module.source, start, end), module) for start, end in ranges)
    return [damage for damage in dict.fromkeys(found) if damage]


def _load_around(offsets: list[int], module: Module) -> None:
    """Damage inside a function shows only once that function is loaded."""
    pending = list(module.body)
    while pending:
        node = pending.pop()
        if bisect_left(offsets, node.span.start) < bisect_left(offsets, node.span.end):
            pending += children(node)


def _damage_over(mention: Span, module: Module) -> Damage | None:
    """Damage marks only where the parser gave up. It spoils the lines, and the whole statement, there."""
    statement = _statement_at(mention, module)
    line = partial(bisect_right, module.source.line_starts)
    for damage in tuple(module.damage):
        if line(damage.span.start) <= line(mention.end) and line(mention.start) <= line(damage.span.end):
            return damage
        if statement and statement.span.covers(damage.span) and _statement_at(damage.span, module) is statement:
            return damage
    return None


def _statement_at(span: Span, module: Module) -> ir.Node | None:
    inward = path_to(module.body, span)
    outward = list(takewhile(lambda node: not isinstance(node, _HOLDS_STATEMENTS), reversed(inward)))
    return outward[-1] if outward else None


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


def total_damage(path: str, reason: str, line: int = 1) -> Damage:
    source = Source(path, language_of(path) or Language.JSON, "", first_line=line)
    return Damage(Span(source, 0, 0), reason)
