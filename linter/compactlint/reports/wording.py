"""A finding in words, for the formats that have only a line or a paragraph for it."""

from msgspec.structs import replace

from compactlint.base.finding import Confidence, Finding
from compactlint.base.source import Location
from compactlint.reports.text import plain
from compactlint.reports.view import View


def qualifiers(finding: Finding) -> list[str]:
    inferred = ["inferred from connected code"] if finding.confidence is Confidence.MEDIUM else []
    return [*inferred, f"on {finding.count:,} lines"] if finding.count > 1 else inferred


def headline(finding: Finding) -> str:
    if finding.is_unchecked:
        return f"Not checked: {plain(finding.message)}"
    notes = ", ".join(qualifiers(finding))
    return plain(finding.message) + (f" ({notes})" if notes else "")


def paragraph(finding: Finding) -> list[str]:
    """The message, its cost and its help, for a service that knows nothing of notebook cells."""
    accept = f"To accept that, add the comment `compactlint: ignore[{finding.rule}]` here or at the request"
    advice = accept if finding.is_unchecked else plain(finding.help)
    sentences = (in_cell(finding.location) + headline(finding), plain(finding.cost), advice)
    return [sentence if sentence.endswith((".", "?")) else f"{sentence}." for sentence in sentences if sentence]


def trail(finding: Finding, view: View) -> list[str]:
    return [f"{view.place(related.location)}: {plain(related.message)}" for related in finding.related]


def in_cell(location: Location) -> str:
    return "" if location.cell is None else f"Cell {location.cell}, line {location.line}: "


def in_file(location: Location) -> Location:
    """A notebook's lines count from their cell, so a service that counts in the file is pointed at its top."""
    return location if location.cell is None else replace(location, line=1, column=1, end_line=1, end_column=1)
