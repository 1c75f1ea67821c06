"""Picks the lines of a source that show a location, and fits them into a width."""

from bisect import bisect_right
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from compactlint.base.source import Location, Source
from compactlint.reports.text import plain

_TAB = "    "
_ELLIPSIS = "…"
_LEAD_IN = 20  # the cells kept ahead of a mark that lies far to the right


class Row(NamedTuple):
    """One line as it is shown, in three parts."""

    number: int
    before: str
    marked: str
    after: str

    @property
    def text(self) -> str:
        return self.before + self.marked + self.after


def excerpt(source: Source, location: Location, numbers: list[int], room: int) -> list[Row]:
    """Those of the numbered lines that exist, without their common indent. Empty if the source lacks the location."""
    lines = _line_indexes(source, location.cell)
    first = source.first_line if location.cell is None else 1
    if not 0 <= location.line - first < len(lines):
        return []
    rows = [_row(source, lines[n - first], n, location, room) for n in numbers if 0 <= n - first < len(lines)]
    rows = [row for row in rows if row.text.strip() or location.line <= row.number <= location.end_line]
    indent = min((len(row.before) - len(row.before.lstrip(" ")) for row in rows if row.text.strip()), default=0)
    return [_fit(row._replace(before=row.before[indent:]), room) for row in rows]


def _line_indexes(source: Source, cell: int | None) -> range:
    starts = source.line_starts
    if cell is None:
        return range(len(starts))
    firsts = [bisect_right(starts, offset) - 1 for offset, _ in source.cells]
    ranges = map(range, firsts, [*firsts[1:], len(starts)])
    return next((lines for lines, (_, number) in zip(ranges, source.cells, strict=False) if number == cell), range(0))


def _row(source: Source, index: int, number: int, location: Location, room: int) -> Row:
    text, starts = source.text, source.line_starts
    start = starts[index]
    end = starts[index + 1] if index + 1 < len(starts) else len(text)
    while end > start and text[end - 1] in "\r\n":
        end -= 1
    # A line can be megabytes long, so only what could be shown is copied. Combining marks take no room.
    most = 4 * room
    if not location.line <= number <= location.end_line:
        return Row(number, _shown(text[start : min(end, start + most)]), "", "")
    left = min(start + location.column - 1, end) if number == location.line else start
    right = min(start + location.end_column - 1, end) if number == location.end_line else end
    before, marked = _shown(text[max(start, left - most) : left]), _shown(text[left : min(right, left + most)])
    if number != location.line:
        code = marked.lstrip(" ")
        before, marked = marked[: len(marked) - len(code)], code
    return Row(number, before, marked, _shown(text[right : min(end, right + most)]))


def _shown(code: str) -> str:
    return plain(code.replace("\t", _TAB))


def _fit(row: Row, room: int) -> Row:
    if cell_len(row.text) <= room:
        return row
    before, marked, after = row[1:]
    if marked and cell_len(before) + min(cell_len(marked), room // 2) >= room:
        kept = max(room - cell_len(marked + after) - 1, min(_LEAD_IN, room // 3))
        before = _ELLIPSIS + _head(before[::-1], kept)[::-1]
    if cell_len(before + marked + after) <= room:
        return Row(row.number, before, marked, after)
    before = _head(before, room - 1)
    marked = _head(marked, room - 1 - cell_len(before))
    after = _head(after, room - 1 - cell_len(before + marked)) if marked == row.marked else ""
    return Row(row.number, before, marked, after + _ELLIPSIS)


def _head(text: str, cells: int) -> str:
    return text if cell_len(text) <= cells else set_cell_size(text, cells)
