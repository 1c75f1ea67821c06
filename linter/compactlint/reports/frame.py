"""Draws one finding: its message, the code at each of its places, its cost and its cure."""

from rich.cells import cell_len

from compactlint.base.finding import Finding, Related
from compactlint.base.source import Location
from compactlint.base.wording import counted
from compactlint.reports.excerpt import Row, excerpt
from compactlint.reports.page import QUIET, Page, width_of
from compactlint.reports.text import SEVERITY_COLORS, Piece
from compactlint.reports.wording import qualifiers

_RELATED = "magenta"
_MOST_RELATED = 6
_MOST_LINES = 6  # of one range; a longer one shows its start and its last line


def draw_finding(finding: Finding, page: Page) -> None:
    color = SEVERITY_COLORS[finding.severity]
    notes = [(f" · {note}", QUIET) for note in qualifiers(finding)]
    page.paragraph([(f"{finding.severity}[{finding.rule}]", f"bold {color}"), *notes])
    page.paragraph(page.prose(finding.message, "bold"))

    frame = _Frame(page, digits=max(len(str(place.end_line + 1)) for place in finding.locations))
    frame.primary(finding.location, f"bold {color}")
    for related in finding.related[:_MOST_RELATED]:
        frame.related(related)
    unshown = len(finding.related) - _MOST_RELATED
    frame.close(f"and {counted(unshown, 'more place')}" if unshown > 0 else "")

    if finding.cost:
        page.paragraph(page.prose(finding.cost), (" cost  ", "bold"))
    if finding.help:
        page.paragraph(page.prose(finding.help), (" help  ", "bold green"))
    if fix := finding.fix:
        flags = "--fix" if fix.is_safe else "--fix --unsafe-fixes"
        page.paragraph([*page.prose(fix.title), (f" ({flags})", QUIET)], ("  fix  ", "bold green"))
    page.line()


class _Frame:
    """The places of one finding, hung on one rail."""

    def __init__(self, page: Page, digits: int) -> None:
        self._page = page
        self._digits = max(digits, 3) + 1
        self._room = page.width - width_of(self._rail("│ "))

    def primary(self, location: Location, style: str) -> None:
        self._heading("╭─ ", location)
        # A range that ends with a line break does not take in the next line.
        first, last = location.line, max(location.line, location.end_line - (location.end_column == 1))
        if first < last:
            self._bracketed(location, last, style)
            return
        for row in self._rows(location, [first - 1, first, first + 1], self._room):
            self._code(row, style)
            if row.number == first:
                self._page.line(*self._underline(row, "^", style))

    def related(self, related: Related) -> None:
        self._heading("├─ ", related.location)
        label = self._page.prose(related.message, _RELATED)
        for row in self._rows(related.location, [related.location.line], self._room):
            self._code(row, "")
            underline = self._underline(row, "─", _RELATED)
            if width_of(*underline, *label) < self._page.width:
                self._page.line(*underline, (" ", ""), *label)
                return
            self._page.line(*underline)
            if cell_len(row.before) + width_of(*label) <= self._room:
                self._page.line(*underline[:-1], *label)
                return
        self._page.paragraph(label, self._rail("│ "), repeat_lead=True)

    def close(self, note: str) -> None:
        self._page.line(self._rail("╰─ "), (note, QUIET))

    def _bracketed(self, location: Location, last: int, style: str) -> None:
        """A range of several lines gets a bracket in the margin: carets under each would drown the code."""
        numbers = list(range(location.line, min(last + 1, location.line + _MOST_LINES)))
        is_cut = numbers[-1] < last
        if is_cut:
            numbers[-2:] = [last]
        for row in self._rows(location, numbers, self._room - 2):
            if is_cut and row.number == last:
                self._page.line(self._rail("┆ "), ("┆", style))
            corner = "╭ " if row.number == location.line else "╰ " if row.number == last else "│ "
            self._code(row, "bold", (corner, style))

    def _rows(self, location: Location, numbers: list[int], room: int) -> list[Row]:
        source = self._page.view.source(location.path)
        return excerpt(source.holding(location.cell), location, numbers, room) if source else []

    def _heading(self, corner: str, location: Location) -> None:
        # Never wrapped, so that a terminal can make a link of it.
        self._page.line(self._rail(corner), (self._page.view.place(location), ""))

    def _code(self, row: Row, style: str, *margin: Piece) -> None:
        parts = ((row.before, ""), (row.marked, style), (row.after, ""))
        self._page.line(self._rail("│ ", str(row.number)), *margin, *parts)

    def _underline(self, row: Row, mark: str, style: str) -> list[Piece]:
        return [self._rail("│ "), (" " * cell_len(row.before), ""), (mark * max(1, cell_len(row.marked)), style)]

    def _rail(self, shape: str, number: str = "") -> Piece:
        return f"{number:>{self._digits}} {shape}", QUIET
