"""Finds code that gives up earlier turns for a summary, without checking that there is one."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from compactlint.base.source import Span
from compactlint.flow.blocks import BLOCK_TYPE, blocks_in, content_of
from compactlint.flow.history import History
from compactlint.flow.stores import is_store
from compactlint.interp.guards import Guard, any_of
from compactlint.interp.operations import is_null
from compactlint.interp.sequences import elements
from compactlint.interp.trace import Action, Event
from compactlint.interp.values import Container, Items, Unknown, Value, listing, narrow, options, reachable, tested_by
from compactlint.model.taints import Part


class _BlockTest(Struct, frozen=True):
    passes: Guard  # there is a block
    summary: Value | None  # that block's, if it was ever read


def find_unchecked(history: History) -> list[Span]:
    """The first such place, if there is any."""
    found = _unchecked_swaps(history) if history.exchange.is_on_demand else _unchecked_cuts(history)
    return list(islice(found, 1))


def _unchecked_swaps(history: History) -> Iterator[Span]:
    """The history gives way to an on-demand result on a path where that result is empty."""
    for event in _swaps(history):
        for _ in _empty_results(history, event):
            yield event.span
    for event in history.machine.events[Action.RETURN]:
        for new in _empty_results(history, event):
            if history.is_written_to(new):
                yield new.span or event.span


def _swaps(history: History) -> Iterator[Event]:
    """Each way in which the history is replaced: assigned, emptied and refilled, or saved over."""
    events = history.machine.events
    yield from (event for event in events[Action.REPLACE] if history.is_source(event.subject))
    # A slice is a cut with a name, and leaves its list as it was.
    emptied = {event.subject for event in events[Action.CUT] if history.is_after_call(event) and not event.name}
    yield from (event for event in events[Action.ADD] if event.subject in emptied and event.subject in history.sources)
    for event in filter(is_store, events[Action.ESCAPE]):
        for held in reachable(event.value):
            if held is not event.value and isinstance(held, Container) and history.is_written_to(held):
                yield replace(event, value=held, when=event.when & held.born)


def _empty_results(history: History, event: Event) -> Iterator[Value]:
    """What an event's value can be when compaction has failed, where that is the result without the old turns."""
    exchange = history.exchange
    if not history.is_after_call(event) or _follows_external_check(history, event):
        return
    for when, new in options(event.value, event.when & exchange.request.when & ~exchange.compacted):
        parts = (
            [item.value for item in elements(new, when) if (item.guard & when).can_hold()]
            if type(new) is Items
            else [new]
        )
        is_result = any(exchange.taints_on(narrow(content_of(part), when), Part.SUMMARY) for part in parts)
        if is_result and not history.is_held_by(new) and (when & event.when).ordinarily().can_hold():
            yield new


def _follows_external_check(history: History, event: Event) -> bool:
    """Whether something waits on what external code, such as a schema, makes of the stop reason."""
    results = [one for one in tested_by(event.when) if type(one) is Unknown and one.origin.parent]
    return bool(history.exchange.taints_on(listing(None, *results), Part.STOP_REASON))


def _unchecked_cuts(history: History) -> Iterator[Span]:
    """The history is cut because there is a threshold block, whatever that block holds."""
    for event, when in _cuts(history):
        tests = _block_tests(history, when)
        if when.can_hold() and when.implies(any_of(test.passes for test in tests)) and not _checks_summary(when, tests):
            yield event.span


def _cuts(history: History) -> Iterator[tuple[Event, Guard]]:
    """Each way in which the history loses older turns, with its condition."""
    for event in history.machine.events[Action.CUT]:
        if history.is_held_by(event.subject):
            yield from ((event, when) for when, _ in options(event.value, event.when))
    for event in history.events(Action.REPLACE):
        if history.is_source(event.subject):
            for when, new in options(event.value, event.when):
                if _starts_afresh(history, new):
                    yield event, when


def _starts_afresh(history: History, new: Value) -> bool:
    """Whether this is a new list that holds a block or the summary, and takes nothing from another."""
    is_new = type(new) is Items and not new.sources
    return is_new and bool(blocks_in(new) or history.exchange.taints_on(new, Part.SUMMARY))


def _block_tests(history: History, when: Guard) -> list[_BlockTest]:
    """The conditions that mean "there is a block": in a reply, or among stored blocks that a guard asks about."""
    tests = [_BlockTest(one.compacted, one.summary) for one in (history.exchange, *history.later)]
    for subject in tested_by(when):
        if type(subject) is Unknown and BLOCK_TYPE in subject.facts.equals and subject.origin.parent:
            content = subject.origin.parent.entries.get("content")
            tests.append(_BlockTest(subject.facts.equals[BLOCK_TYPE], content.value if content else None))
    return tests


def _checks_summary(when: Guard, tests: list[_BlockTest]) -> bool:
    if any(taint.kind is Part.SUMMARY for subject in tested_by(when) for taint in subject.taints):
        return True
    return any(_rules_out_null(when & test.passes, test.summary) for test in tests if test.summary is not None)


def _rules_out_null(when: Guard, summary: Value) -> bool:
    return when.can_hold() and not (when & is_null(summary)).can_hold()
