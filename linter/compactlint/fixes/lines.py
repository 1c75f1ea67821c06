"""Questions about a source's lines, and moving them whole."""

import re
from bisect import bisect_right

from compactlint.base.families import JAVASCRIPT
from compactlint.base.source import Language, Source
from compactlint.fixes.splices import Splice, insertion

LINE_BREAK = re.compile(r"\r\n?|\n")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_INDENT = re.compile(r"[ \t]*")


class Lines:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.text = source.text
        has_slashes = source.family is JAVASCRIPT or source.language is Language.JSON
        self.comment = r"//[^\r\n]*|/\*(?s:.*?)\*/" if has_slashes else r"#[^\r\n]*"
        self._filler = re.compile(rf"(?:[ \t]+|{self.comment})*+")

    def start(self, offset: int) -> int:
        starts = self.source.line_starts
        return starts[bisect_right(starts, offset) - 1]

    def end(self, offset: int) -> int:
        return self._skip(_REST_OF_LINE, offset)

    def _skip(self, pattern: re.Pattern[str], offset: int) -> int:
        match = pattern.match(self.text, offset)
        return match.end() if match else offset

    def end_of_content_before(self, offset: int) -> int:
        """The end of the last line above that isn't blank."""
        return self.end(len(self.text[: self.start(offset)].rstrip()))

    def before(self, offset: int) -> str:
        return self.text[self.start(offset) : offset]

    def indent(self, offset: int) -> str:
        start = self.start(offset)
        return self.text[start : self._skip(_INDENT, start)]

    def newline(self, offset: int) -> str:
        """The line end in use here; on a last line that has none, the one above."""
        above = max(self.start(offset) - 2, 0)
        match = LINE_BREAK.search(self.text, offset) or LINE_BREAK.search(self.text, above)
        return match[0] if match else "\n"

    def is_first(self, offset: int) -> bool:
        return not self.before(offset).strip()

    def is_last(self, offset: int) -> bool:
        """Whether nothing but comments follows on the line."""
        end = self.past_comments(offset)
        return end == self.end(end)

    def past_comments(self, offset: int) -> int:
        return self._skip(self._filler, offset)

    def are_apart(self, start: int, end: int) -> bool:
        return self.start(start) != self.start(end)

    def with_comments_above(self, offset: int, floor: int) -> int:
        """The start of the line, or of the comments directly above it; only what lies past `floor` counts."""
        top = self.start(offset)
        own_lines = re.compile(rf"(?<=[\r\n])[ \t]*(?>{self.comment})[ \t]*(?:\r\n?|\n)")
        for comment in reversed(list(own_lines.finditer(self.text, floor, top))):
            if comment.end() == top:
                top = comment.start()
        return top

    def move_up(self, start: int, end: int, destination: int, rewritten: str | None = None) -> list[Splice]:
        """Move whole lines. The blank lines above them end up below them, so the spacing stays."""
        above = self.end_of_content_before(start)
        moved = self.text[start:end] if rewritten is None else rewritten
        return [insertion(destination, moved + self.text[above:start]), Splice(above, end, "")]


def reindent(code: str, old: str, new: str) -> str:
    """Shift every line but the first."""
    return re.sub(rf"(?<=[\r\n]){re.escape(old)}(?=[ \t]*\S)", new, code)
