"""Follows a reply's token counts to where they are summed, priced, stored or returned."""

import re
from collections.abc import Iterator

from compactlint.analysis.marks import Kind, Mark
from compactlint.analysis.trace import Action, Event
from compactlint.analysis.values import (
    ABSENT,
    Container,
    Items,
    Known,
    Record,
    Text,
    Unknown,
    Value,
    marks_in,
    options,
    reachable,
    strings_in,
)
from compactlint.api.handling import Uncounted
from compactlint.flow.blocks import entry
from compactlint.flow.history import History
from compactlint.syntax.source import Span

_GAUGES = re.compile(r"context|window|ctx|size|occup|fill|full|peak|remain|headroom|trajectory", re.IGNORECASE)
_DISPLAYS = re.compile(r"std(out|err)|format|render|markdown|caption|add_row|\bst(reamlit)?\.|\brich\.|show|plot")
_COUNTS = (Kind.INPUT_COUNT, Kind.OUTPUT_COUNT)


def counts_passes(history: History) -> bool:
    """Whether the compaction iteration's counts go anywhere."""
    return any(mark.kind is Kind.PASS_COUNT for _, marks in _uses(history) for mark in marks)


def find_uncounted(history: History) -> Uncounted | None:
    billed: list[tuple[Event, list[Mark]]] = []
    for event, marks in _uses(history):
        if counts := [mark for mark in marks if mark.kind in _COUNTS and mark.span]:
            billed.append((event, counts))
    summed = [event for event in history.events(Action.ACCUMULATE) if any(event is other for other, _ in billed)]
    # The input alone, merely kept, is the size of the context. A bill has the output too, or adds up.
    if not summed and not any(mark.kind is Kind.OUTPUT_COUNT for _, marks in billed for mark in marks):
        return None
    marks = [mark for _, counts in billed for mark in counts]
    ordered = sorted(
        marks, key=lambda m: (m.kind is not Kind.INPUT_COUNT, m.span and (m.span.source.path, m.span.start))
    )
    reads = tuple(dict.fromkeys(mark.span for mark in ordered if mark.span))
    use = (summed[0] if summed else billed[0][0]).span
    return Uncounted(reads, use, not history.exchange.is_guessed, _iteration_test(history))


def _iteration_test(history: History) -> Span | None:
    """A test that picks the `message` iterations, made on the compaction one."""
    for test in history.events(Action.COMPARE):
        wanted = [name for held in reachable(test.value) for name in strings_in(held)]
        if "message" in wanted and history.exchange.marks_on(test.subject, Kind.BLOCK_TYPE):
            return test.span
    return None


def _uses(history: History) -> Iterator[tuple[Event, list[Mark]]]:
    for event in history.events(Action.ACCUMULATE):
        # Adding to a figure of this same reply builds one number; it keeps no total.
        is_total = event.subject is not ABSENT and not _is_only_this_reply(history, event)
        if is_total and not _GAUGES.search(event.name):
            yield event, _counts(history, event, event.value)
    for event in history.events(Action.MULTIPLY):
        if not any(type(factor) is Known and factor.value == 100 for factor in (event.subject, event.value)):
            yield event, _counts(history, event, event.subject) + _counts(history, event, event.value)
    for event in history.events(Action.WRITE, Action.ADD):
        if _is_lasting(history, event.subject) and not _GAUGES.search(event.name or event.span.text[:40]):
            yield event, _counts(history, event, event.value)
    for event in history.events(Action.ESCAPE, Action.RETURN):
        if not _DISPLAYS.search(event.name) and not _GAUGES.search(event.name.rpartition(".")[2]):
            yield event, _counts(history, event, event.value)


def _is_lasting(history: History, holder: Value) -> bool:
    """What is made after the call counts only if it is passed on in turn."""
    return not isinstance(holder, Record | Items) or holder.created < history.exchange.time


def _is_whole_usage(value: Value) -> bool:
    """Whether this is the reply's usage, or a copy of it, that nothing has picked apart."""
    marks = marks_in(entry(value, "input_tokens"), entry(value, "output_tokens"))
    return entry(value, "iterations") is not ABSENT and any(mark.span is None for mark in marks)


def _is_only_this_reply(history: History, event: Event) -> bool:
    marks = history.exchange.marks_on(event.subject, *_COUNTS)
    return bool(marks) and "." not in event.span.text.partition("=")[0]


def _counts(history: History, event: Event, value: Value) -> list[Mark]:
    """The counts in a value, leaving out the reply as it arrived, text for people, and gauges."""
    exchange, found, seen, pending = history.exchange, [], set[Value](), [value]
    when = event.when & exchange.compacted
    while pending:
        for _, held in options(pending.pop(), when):
            if held in seen or held in exchange.wholes or _is_whole_usage(held) or type(held) is Text:
                continue
            seen.add(held)
            if type(held) is Unknown and held.payload is not None:
                pending.append(held.payload)
                continue
            marks = [mark for mark in held.marks if mark.subject is exchange]
            found += [mark for mark in marks if mark.kind in _COUNTS or mark.kind is Kind.PASS_COUNT]
            if isinstance(held, Container) and (type(held) is not Unknown or held.is_changed):
                pending += [part.value for key, part in held.entries.items() if not _GAUGES.search(str(key)[:40])]
                pending += [item.value for item in held.items]
    return found
