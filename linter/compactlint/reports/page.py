"""Lays styled text out in lines for a terminal. Nothing here reads markup, so users' text stays text."""

import re
from typing import TextIO

from rich.cells import cell_len, chop_cells
from rich.color import ColorSystem
from rich.style import Style

from compactlint.reports.text import Piece, plain, with_code
from compactlint.reports.view import View

QUIET = "dim"
_WIDTH_IN_A_PIPE = 120
_NARROWEST = 40
_LONGEST_PROSE_LINE = 120
_WORD = re.compile(r"[^ ]+ *| +")


class Page:
    def __init__(self, view: View, stream: TextIO) -> None:
        self.view = view
        self.width = max(view.width or _WIDTH_IN_A_PIPE, _NARROWEST)
        self._stream = stream

    def line(self, *pieces: Piece) -> None:
        """Write one line as it is, but for white space at its end."""
        kept = list(pieces)
        while kept and not kept[-1][0].strip(" "):
            kept.pop()
        if kept:
            kept[-1] = (kept[-1][0].rstrip(" "), kept[-1][1])
        self._stream.write("".join(self._styled(*piece) for piece in kept) + "\n")

    def paragraph(self, pieces: list[Piece], *lead: Piece, repeat_lead: bool = False) -> None:
        """Write `lead`, then text that wraps to the column where it began."""
        indent = width_of(*lead)
        room = max(min(self.width, _LONGEST_PROSE_LINE) - indent, _NARROWEST // 2)
        for number, row in enumerate(_wrap(pieces, room) if self.view.width else [pieces]):
            self.line(*(lead if number == 0 or repeat_lead else [(" " * indent, "")]), *row)

    def prose(self, text: str, style: str = "") -> list[Piece]:
        return with_code(plain(text), style, self.view.color)

    def _styled(self, text: str, style: str) -> str:
        return Style.parse(style).render(text, color_system=ColorSystem.STANDARD) if self.view.color and style else text


def width_of(*pieces: Piece) -> int:
    return sum(cell_len(text) for text, _ in pieces)


def _wrap(pieces: list[Piece], room: int) -> list[list[Piece]]:
    rows: list[list[Piece]] = [[]]
    used = 0
    for word in _words(pieces, room):
        size = width_of(*word)
        last = word[-1][0]
        if used and used + size - (len(last) - len(last.rstrip(" "))) > room:
            rows.append([])
            used = 0
        used += size
        row = rows[-1]
        for text, style in word:
            row.append((row.pop()[0] + text if row and row[-1][1] == style else text, style))
    return rows


def _words(pieces: list[Piece], room: int) -> list[list[Piece]]:
    """What must stay on one line: a word, which may change style, as code does before its comma."""
    words: list[list[Piece]] = []
    for text, style in pieces:
        for word in _WORD.findall(text):
            for part in chop_cells(word, room) if cell_len(word) > room else [word]:
                if words and not words[-1][-1][0].endswith(" ") and width_of(*words[-1], (part.rstrip(), "")) <= room:
                    words[-1].append((part, style))
                else:
                    words.append([(part, style)])
    return words
