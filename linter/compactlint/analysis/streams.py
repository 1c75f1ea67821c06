"""What reading an undecoded stream of server-sent events gives."""

import re

from compactlint.analysis.guards import ALWAYS
from compactlint.analysis.marks import Kind, Mark
from compactlint.analysis.values import Item, Known, Record, Unknown, Value, string_of

_DATA_LINE = "?line"
_STILL_DATA_LINE = re.compile(rf"{re.escape(_DATA_LINE)}(\.(decode|r?strip|trim\w*)\(\))*")


def pieces_of_stream(value: Value) -> list[Item]:
    """One piece for each event, or its three lines where lines are asked for. Empty for anything but a stream."""
    bodies = [mark.subject for mark in value.marks if mark.kind is Kind.UNDECODED]
    streams = [body for body in bodies if isinstance(body, Record) and body.items]
    if not streams or len(streams) < len(bodies):
        return []
    by_line = type(value) is Unknown and value.name.endswith("iter_lines()")
    pieces = []
    for event in max(streams, key=lambda stream: stream.created).items:
        data = Unknown(value.span, frozenset({Mark(Kind.UNDECODED, event.value)}), _DATA_LINE if by_line else "?")
        pieces += [Item(event.guard, piece) for piece in (_lines(event.value, data) if by_line else [data])]
    return pieces


def _lines(event: Value, data: Unknown) -> list[Value]:
    assert isinstance(event, Record)
    data.truth = ALWAYS
    return [Known(f"event: {string_of(event.entries['type'].value)}"), data, Known("")]


def start_of_line(value: Unknown) -> str | None:
    """How a line of a stream is known to start."""
    return "data: {" if _STILL_DATA_LINE.fullmatch(value.name) else None
