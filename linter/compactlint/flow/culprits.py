"""Points at the text that loses a block, given a value that should hold it."""

from compactlint.base.source import Span
from compactlint.flow.blocks import blocks_in, entry
from compactlint.flow.exchange import Exchange
from compactlint.flow.history import CONTENT_KINDS, History
from compactlint.flow.keeping import keeps
from compactlint.interp.guards import ALWAYS
from compactlint.interp.trace import Action, Event
from compactlint.interp.values import Items, Value, lineage, reachable, strings_in
from compactlint.model.handling import Loss, LossKind
from compactlint.model.taints import Part


def describe(history: History, content: Value, event: Event, *, is_traced: bool) -> Loss:
    kind, span = _culprit(history, content)
    return Loss(kind, span or event.span, event.span, is_traced)


def _culprit(history: History, content: Value) -> tuple[LossKind, Span | None]:
    if blocks := [block for block in blocks_in(content) if keeps(history.exchange, block) is not ALWAYS]:
        return _harm_to(history, blocks[0])
    if span := _rejecting_test(history, content):
        return LossKind.FILTER, span
    reads = [taint.span for taint in history.exchange.taints_on(content, Part.TEXT) if taint.span]
    return LossKind.TEXT, min(reads, key=lambda read: (read.source.path, read.start), default=None)


def _harm_to(history: History, block: Value) -> tuple[LossKind, Span | None]:
    exchange = history.exchange
    has_summary = exchange.taints_on(entry(block, "content"), Part.SUMMARY)
    span = _delta_test(history) if not has_summary or exchange.taints_on(block, Part.BLOCK_TYPE) else None
    return LossKind.UNSIGNED if has_summary and exchange.is_on_demand else LossKind.UNFILLED, span or block.span


def type_tests(history: History) -> list[Event]:
    """The tests that were made on the type of the block, its delta or its iteration."""
    tests = history.events(Action.COMPARE)
    return [test for test in tests if history.exchange.taints_on(test.subject, Part.BLOCK_TYPE)]


def _delta_test(history: History) -> Span | None:
    return next((test.span for test in type_tests(history) if "compaction_delta" in strings_in(test.subject)), None)


def _rejecting_test(history: History, content: Value) -> Span | None:
    """The test that the block met while the first list without it was being filled."""
    tests = type_tests(history)
    for made in _lists_behind(history.exchange, content):
        finished = max((event.time for event in history.events(Action.ADD) if event.subject is made), default=0)
        during = [test for test in tests if made.created < test.time < finished]
        if during and not keeps(history.exchange, made):
            return during[0].span
    return None


def _lists_behind(exchange: Exchange, content: Value) -> list[Items]:
    """The lists that the reply passed through on its way into a value, oldest first."""
    final = {held for held in reachable(content) if type(held) is Items and exchange.taints_on(held, *CONTENT_KINDS)}
    sources = {source for made in final for source in lineage(made) if type(source) is Items}
    since_reply = {source for source in sources if source.created > exchange.time}
    return sorted(final | since_reply, key=lambda made: made.created)
