"""What reading an undecoded stream of server-sent events gives."""

import re
from collections.abc import Iterator

from compactlint.interp.guards import ALWAYS, Guard
from compactlint.interp.mappings import stored
from compactlint.interp.taints import UNDECODED, Taint
from compactlint.interp.values import Item, Known, Record, Unknown, Value, string_of

_DATA_LINE = "?line"
_STILL_DATA_LINE = re.compile(rf"{re.escape(_DATA_LINE)}(\.(decode|r?strip|trim\w*)\(\))*")


def pieces_of_stream(value: Value) -> list[Item]:
    """One piece for each event, or its three lines where lines are asked for. Empty for anything but a stream."""
    bodies = _bodies(value)
    if not bodies or not all(body.items for body in bodies):
        return []
    if not (type(value) is Unknown and value.name.endswith("iter_lines()")):
        return [Item(when, data) for when, _, data in events_in(value)]
    pieces = []
    for when, name, data in events_in(value):
        data.name, data.facts.truth = _DATA_LINE, ALWAYS
        pieces += [Item(when, line) for line in (Known(f"event: {string_of(name)}"), data, Known(""))]
    return pieces


def events_in(text: Value) -> Iterator[tuple[Guard, Value, Unknown]]:
    """The condition, name and undecoded data of each event in a stream, or in one piece of it."""
    for body in _bodies(text)[-1:]:
        for event in body.items or [Item(ALWAYS, body)]:
            assert isinstance(event.value, Record)
            data = Unknown(text.span, frozenset({Taint(UNDECODED, event.value)}))
            yield event.guard, stored(event.value, "type"), data


def _bodies(value: Value) -> list[Record]:
    """What a value would decode to, the latest last."""
    subjects = (taint.subject for taint in value.taints if taint.kind is UNDECODED)
    return sorted((body for body in subjects if isinstance(body, Record)), key=lambda body: body.created)


def start_of_line(value: Unknown) -> str | None:
    """How a line of a stream is known to start."""
    return "data: {" if _STILL_DATA_LINE.fullmatch(value.name) else None
