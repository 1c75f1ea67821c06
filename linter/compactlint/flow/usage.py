"""Follows a reply's token counts to where they are summed, priced, stored or returned."""

from collections.abc import Iterator

from msgspec import Struct

from compactlint.base.rule import Unchecked
from compactlint.base.source import Span
from compactlint.flow.blocks import entry, strings_within, with_pieces
from compactlint.flow.culprits import type_tests
from compactlint.flow.exchange import Exchange
from compactlint.flow.history import History
from compactlint.flow.stores import writes_file
from compactlint.interp.guards import Guard
from compactlint.interp.taints import Kind, Taint
from compactlint.interp.trace import Action, Event
from compactlint.interp.values import ABSENT, Container, Items, Known, Record, Text, Unknown, Value, options, taints_in
from compactlint.model.handling import Handling, Uncounted
from compactlint.model.taints import Part
from compactlint.semantic import guesses

_TOP_LEVEL = (Part.INPUT_COUNT, Part.OUTPUT_COUNT)
_ALL_COUNTS = (*_TOP_LEVEL, Part.PASS_COUNT)

_WHOLE_REPLY = {Part.TEXT, Part.SUMMARY, Part.STOP_REASON}  # what external code made of all of it has these too


class _Use(Struct, frozen=True):
    event: Event
    counts: list[Taint]
    is_sum: bool = False
    leaves: bool = False


def judge_usage(history: History, handling: Handling) -> None:
    """Find the bill that is made without the compaction iteration's counts, or the evidence that they are in it."""
    uses = list(_uses(history))
    complete = [use for use in uses if any(taint.kind is Part.PASS_COUNT for taint in use.counts)]
    handling.counts_passes = bool(complete)
    if not complete:
        handling.uncounted, handling.usage_gap = _uncounted(history, uses), handling.reply_gap
    # A sum of the top-level counts may get the pass added to it; a figure that has left without it cannot.
    elif other := _uncounted(history, [use for use in uses if use.leaves and use not in complete]):
        handling.usage_gap = Unchecked(
            "these token counts leave without the compaction pass, which is counted elsewhere", other.use
        )


def _uncounted(history: History, uses: list[_Use]) -> Uncounted | None:
    billed = [use for use in uses if any(map(_is_top_level_read, use.counts))]
    counts = [taint for use in billed for taint in use.counts if _is_top_level_read(taint)]
    sums = [use for use in billed if use.is_sum]
    # The input alone, merely kept, is the size of the context. A bill has the output too, or adds up.
    if not sums and not any(taint.kind is Part.OUTPUT_COUNT for taint in counts):
        return None
    reads = dict.fromkeys(span for kind in _TOP_LEVEL for span in _reads_of(kind, counts))
    first_use = (sums or billed)[0]
    return Uncounted(tuple(reads), first_use.event.span, not history.exchange.is_guessed, _iteration_test(history))


def _is_top_level_read(taint: Taint) -> bool:
    return taint.kind in _TOP_LEVEL and taint.span is not None


def _reads_of(kind: Kind, counts: list[Taint]) -> list[Span]:
    spans = [taint.span for taint in counts if taint.kind is kind and taint.span]
    return sorted(spans, key=lambda span: (span.source.path, span.start))


def _iteration_test(history: History) -> Span | None:
    """A test that picks the `message` iterations, made on the compaction one."""
    return next((test.span for test in type_tests(history) if "message" in strings_within(test.value)), None)


def _uses(history: History) -> Iterator[_Use]:
    for event in history.events(Action.ACCUMULATE):
        if _keeps_total(history, event):
            yield _Use(event, _counts(history, event, event.value), is_sum=True)
    for event in history.events(Action.MULTIPLY):
        if not _is_percentage(event):
            yield _Use(event, _counts(history, event, event.subject) + _counts(history, event, event.value))
    for event in history.events(Action.WRITE, Action.ADD):
        if _is_stored(history, event):
            yield _Use(event, _counts(history, event, event.value))
    for event in history.events(Action.ESCAPE, Action.RETURN):
        if _is_passed_on(event):
            given = with_pieces(event.value) if writes_file(event) else event.value
            yield _Use(event, _counts(history, event, given), leaves=True)


def _keeps_total(history: History, addition: Event) -> bool:
    if addition.subject is ABSENT:
        return False
    # Adding to a variable that holds a figure of this same reply builds one number; it keeps no total.
    return bool(addition.name) or not history.exchange.taints_on(addition.subject, *_TOP_LEVEL)


def _is_percentage(product: Event) -> bool:
    return any(type(factor) is Known and factor.value == 100 for factor in (product.subject, product.value))


def _is_stored(history: History, write: Event) -> bool:
    """What is made after the call counts only if it is passed on in turn."""
    holder = write.subject
    is_lasting = not isinstance(holder, Record | Items) or holder.created < history.exchange.time
    # Input and output in one figure, which each turn overwrites, is the size of the context.
    kinds = {taint.kind for taint in taints_in(write.value)}
    return is_lasting and not (write.name and kinds.intersection(_ALL_COUNTS) == set(_TOP_LEVEL))


def _is_passed_on(call: Event) -> bool:
    return call.subject is call.value or not (
        guesses.RENDERS.search(call.name) or guesses.GAUGES.search(call.name.rpartition(".")[2])
    )


def _counts(history: History, event: Event, value: Value) -> list[Taint]:
    exchange = history.exchange
    if not exchange.taints_on(value, *_ALL_COUNTS):
        return []
    figures = _figures_in(exchange, value, event.when & exchange.compacted)
    return [taint for figure in figures for taint in _counts_on(exchange, figure)]


def _counts_on(exchange: Exchange, figure: Value) -> list[Taint]:
    if {taint.kind for taint in figure.taints if taint.subject is exchange} >= _WHOLE_REPLY:
        return []
    counts = [taint for taint in figure.taints if taint.subject is exchange and taint.kind in _ALL_COUNTS]
    # What was computed from a count that we saw being read is that count, whatever else it met on the way.
    return [taint for taint in counts if taint.span] or counts


def _figures_in(exchange: Exchange, value: Value, when: Guard) -> Iterator[Value]:
    """All that a value holds, leaving out the reply as it arrived, text for people, and gauges."""
    seen: set[Value] = set()
    pending = [value]
    while pending:
        for _, held in options(pending.pop(), when):
            if held in seen or held in exchange.wholes or _is_whole_usage(held) or type(held) is Text:
                continue
            seen.add(held)
            if type(held) is Unknown and held.payload is not None:
                pending.append(held.payload)
            else:
                yield held
                pending += _parts_but_gauges(held)


def _parts_but_gauges(value: Value) -> list[Value]:
    if not isinstance(value, Container) or (type(value) is Unknown and not value.is_changed):
        return []
    named = [
        part.value
        for key, part in value.entries.items()
        if not (str(key).isidentifier() and guesses.GAUGES.search(str(key)))
    ]
    return named + [item.value for item in value.items]


def _is_whole_usage(value: Value) -> bool:
    """Whether this is the reply's usage, or a copy of it, that nothing has picked apart."""
    if entry(value, "iterations") is ABSENT:
        return False
    return any(taint.span is None for taint in taints_in(entry(value, "input_tokens"), entry(value, "output_tokens")))
