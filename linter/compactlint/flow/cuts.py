"""Judges code that replaces or shortens the history at a compaction block."""

from collections.abc import Iterator

from compactlint.analysis.guards import Guard, any_of
from compactlint.analysis.marks import Kind
from compactlint.analysis.operations import is_null
from compactlint.analysis.sequences import elements
from compactlint.analysis.trace import Action, Event
from compactlint.analysis.values import Container, Items, Unknown, Value, containers, lineage, options, reachable
from compactlint.api.handling import Misplacement
from compactlint.flow.blocks import BLOCK_TYPE, blocks_in
from compactlint.flow.history import History, Write, is_store
from compactlint.syntax.source import Span


def find_misplacements(history: History) -> Iterator[Misplacement]:
    exchange = history.exchange
    judged: set[Value] = set()
    for write in history.writes:
        if write.turn in judged or not write.when & write.kept:
            continue
        shared = lineage(write.target, whole=True) & exchange.whole_sources
        if not shared:
            continue
        judged.add(write.turn)
        beside = {item.value for item in elements(write.target, write.when)}
        if not beside.issuperset(turn for turn in exchange.turns[-1:] if type(turn) is not Unknown) or any(
            _is_cut(history, held, write.when) for held in (write.target, *shared)
        ):
            continue
        is_ahead = _is_ahead(history, write)
        if is_ahead or exchange.is_on_demand:
            yield Misplacement(write.event.span, is_ahead)


def _is_cut(history: History, target: Container, when: Guard) -> bool:
    return any(event.subject is target and event.when & when for event in history.events(Action.CUT))


def _is_ahead(history: History, write: Write) -> bool:
    if write.target.created > history.exchange.time:
        return len(write.target.items) > 1 and write.turn in containers(write.target.items[0].value)
    prepends = history.events(Action.PREPEND)
    return any(event.subject is write.target and event.span == write.event.span for event in prepends)


def find_unchecked(history: History) -> Iterator[Span]:
    if history.exchange.is_on_demand:
        yield from _unchecked_swaps(history)
        return
    for event, when in _cuts(history):
        tested = _block_tests(history, when)
        if tested and when.implies(any_of(guard for guard, _ in tested)) and not _tests_summary(when, tested):
            yield event.span
            return


def _unchecked_swaps(history: History) -> Iterator[Span]:
    """The history gives way to an on-demand result on a path where that result is empty."""
    exchange = history.exchange
    failed = ~exchange.compacted
    events = history.machine.events
    swaps = [event for event in events[Action.REPLACE] if not history.sources.isdisjoint(containers(event.subject))]
    cleared = [event.subject for event in events[Action.CUT] if event.time > exchange.time and not event.name]
    swaps += [event for event in events[Action.ADD] if event.subject in cleared and event.subject in history.sources]
    for event in events[Action.ESCAPE]:  # a whole new history, saved over the old one
        lists = [held for held in reachable(event.value) if any(write.target is held for write in history.writes)]
        swaps += [event._replace(value=held) for held in lists if held is not event.value and is_store(event)]
    for event in (*swaps, *events[Action.RETURN]):
        for when, new in options(event.value, event.when & exchange.request.when & failed):
            is_history = event in swaps or any(write.target is new for write in history.writes)
            keeps_old = not history.sources.isdisjoint(lineage(new, whole=True))
            parts = [item.value for item in elements(new, when)] if type(new) is Items else [new]
            is_result = event.time > exchange.time and any(exchange.marks_on(part, Kind.SUMMARY) for part in parts)
            if is_history and is_result and not keeps_old and (when & event.when).ordinarily():
                yield event.span if event in swaps else new.span or event.span
                return


def _cuts(history: History) -> Iterator[tuple[Event, Guard]]:
    """Each way in which the history loses older turns, with its condition."""
    events = history.machine.events
    for event in events[Action.CUT]:
        if not history.sources.isdisjoint(lineage(event.subject, whole=True)):
            yield from ((event, when) for when, _ in options(event.value, event.when))
    for event in history.events(Action.REPLACE):
        if not history.sources.isdisjoint(containers(event.subject)):
            for when, new in options(event.value, event.when):
                is_fresh = type(new) is Items and not new.sources
                if is_fresh and (blocks_in(new) or history.exchange.marks_on(new, Kind.SUMMARY)):
                    yield event, when


def _block_tests(history: History, when: Guard) -> list[tuple[Guard, Value | None]]:
    """The conditions in a guard that mean "there is a block", each with that block's summary."""
    exchanges = [history.exchange, *history.later]
    found: list[tuple[Guard, Value | None]] = [(one.compacted, one.summary) for one in exchanges]
    for subject in {atom.subject for atom in when.atoms()}:
        if type(subject) is Unknown and BLOCK_TYPE in subject.equals and subject.parent:
            content = subject.parent.entries.get("content")
            found.append((subject.equals[BLOCK_TYPE], content.value if content else None))
    return found


def _tests_summary(when: Guard, tested: list[tuple[Guard, Value | None]]) -> bool:
    subjects = {atom.subject for atom in when.atoms()}
    if any(mark.kind is Kind.SUMMARY for one in subjects if isinstance(one, Value) for mark in one.marks):
        return True
    return any(
        summary is not None and not when & there & is_null(summary) and when & there for there, summary in tested
    )
