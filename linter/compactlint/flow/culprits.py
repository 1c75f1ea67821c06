"""Points at the text that loses a block, given a value that should hold it."""

from compactlint.analysis.marks import Kind
from compactlint.analysis.trace import Action, Event
from compactlint.analysis.values import (
    Items,
    Value,
    lineage,
    reachable,
    strings_in,
)
from compactlint.api.handling import Loss, LossKind
from compactlint.flow.blocks import blocks_in, entry, keeps
from compactlint.flow.history import CONTENT_KINDS, History
from compactlint.syntax.source import Span


def describe(history: History, content: Value, event: Event, *, is_traced: bool) -> Loss:
    exchange = history.exchange
    for block in blocks_in(content):
        is_unsigned = bool(exchange.marks_on(entry(block, "content"), Kind.SUMMARY))
        span = _delta_test(history) if exchange.marks_on(block, Kind.BLOCK_TYPE) else None
        kind = LossKind.UNSIGNED if is_unsigned else LossKind.UNFILLED
        return Loss(kind, span or block.span or event.span, event.span, is_traced)
    lists = [held for held in reachable(content) if type(held) is Items and exchange.marks_on(held, *CONTENT_KINDS)]
    if span := _rejecting_test(history, lists):
        return Loss(LossKind.FILTER, span, event.span, is_traced)
    reads = [mark.span for mark in exchange.marks_on(content, Kind.TEXT) if mark.span]
    first = min(reads, key=lambda read: (read.source.path, read.start), default=event.span)
    return Loss(LossKind.TEXT, first, event.span, is_traced)


def _type_tests(history: History) -> list[Event]:
    tests = history.events(Action.COMPARE)
    return [test for test in tests if history.exchange.marks_on(test.subject, Kind.BLOCK_TYPE)]


def _delta_test(history: History) -> Span | None:
    return next((test.span for test in _type_tests(history) if "compaction_delta" in strings_in(test.subject)), None)


def _rejecting_test(history: History, lists: list[Items]) -> Span | None:
    """The test that the block met while the first list without it was being filled."""
    exchange, tests = history.exchange, _type_tests(history)
    chain = {held for made in lists for held in lineage(made) if type(held) is Items and held.created > exchange.time}
    for made in sorted(chain | set(lists), key=lambda held: held.created):
        filled = [event.time for event in history.events(Action.ADD) if event.subject is made]
        during = [test for test in tests if made.created < test.time < max(filled, default=0)]
        if during and not keeps(exchange, made):
            return during[0].span
    return None
