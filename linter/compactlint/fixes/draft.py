"""A file part-way through fixing."""

from bisect import bisect_left
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from compactlint.base.finding import TextEdit
from compactlint.base.source import Source, UnreadableError
from compactlint.fixes.change import Change
from compactlint.fixes.notebook import splice_notebook
from compactlint.fixes.splices import Splice, UncertainError, spliced
from compactlint.syntax.decode import decode
from compactlint.syntax.navigation import children
from compactlint.syntax.parse import parse


def splice_of(edit: TextEdit, source: Source) -> Splice:
    place, starts = edit.location, source.line_starts
    first = next((bisect_left(starts, offset) for offset, number in source.cells if number == place.cell), 0) - 1
    start, end = starts[first + place.line] + place.column, starts[first + place.end_line] + place.end_column
    return Splice(start - 1, end - 1, edit.content)


class Draft(Struct, frozen=True, dict=True):
    change: Change
    source: Source  # of the changed text, which the next findings refer to

    def edited(self, splices: list[Splice]) -> "Draft | None":
        """None if the result cannot be saved, or parses worse than this."""
        try:
            if self.change.notebook is None:
                change = replace(self.change, text=spliced(self.change.text, splices))
            else:
                change = replace(self.change, text=splice_notebook(self.change.text, self.source, splices))
            draft = Draft(change, decode(self.source.path, change.data))
            return draft if not draft.error_count or draft.error_count <= self.error_count else None
        except (UncertainError, UnreadableError, UnicodeEncodeError):
            return None

    @cached_property
    def error_count(self) -> int:
        """How many places do not parse. Functions are parsed when first entered, so all are."""
        module = parse(self.source)
        pending, seen = list(module.body), set()
        while pending:
            if (node := pending.pop()) not in seen:
                seen.add(node)
                pending += children(node)
        return len(module.errors)
