"""Finds where a reply's trail ends, when that is before it shows whether the block or the counts are handled."""

from collections.abc import Iterable, Iterator

from compactlint.base.rule import Unchecked
from compactlint.flow.history import CONTENT_KINDS, History
from compactlint.flow.keeping import keeps
from compactlint.interp.machine import Machine
from compactlint.interp.taints import UNDECODED, Kind
from compactlint.interp.trace import Action, Event
from compactlint.interp.values import Unknown, containers, lineage, options, reachable
from compactlint.model.origins import unresolved
from compactlint.model.request import lacks
from compactlint.model.taints import Part
from compactlint.semantic.index import summary_of
from compactlint.syntax import ir


def reply_gap(history: History) -> Unchecked | None:
    """Where the reply, whole and as it arrived, is handed to code that was not followed."""
    wholes = {held for held in history.exchange.wholes if containers(held)} | {history.exchange.reply}
    whole = (event for event in _leaving(history) if not wholes.isdisjoint(reachable(event.value)))
    return _skipped(history, Part.SUMMARY, Part.PASS_COUNT) or _first("the reply", whole)


def history_gap(history: History) -> Unchecked | None:
    """None once the block is seen to stay in the history, or there is no later turn for it to go back with."""
    exchange = history.exchange
    is_resumed = exchange.request.is_runner and history.comes_from_outside
    if (exchange.request.owns_history and not is_resumed) or exchange.request.handling.is_single_turn:
        return None
    if skipped := _skipped(history, Part.SUMMARY):
        return skipped
    if history.sends_bare_summary or any(
        write.adds_block and history.includes(write.target) for write in history.writes
    ):
        return _first("the history", skipped_rewrites(history)) or _replaced(history)
    leaving = [event for event in _leaving(history) if exchange.taints_on(event.value, *CONTENT_KINDS, UNDECODED)]
    holding = [event for event in leaving if keeps(exchange, event.value)]
    if gap := _first("the compaction block", holding):
        return gap
    if history.comes_from_outside:
        return unresolved("the history", *(source for source in history.sources if type(source) is Unknown))
    return Unchecked("the reply is not seen going back into the history")


def _replaced(history: History) -> Unchecked | None:
    """The history that has the block gives way to one that is made from it, and is not seen to have it."""
    exchange = history.exchange
    for event in history.events(Action.REPLACE):
        if history.is_source(event.subject) and not lineage(event.value).isdisjoint(containers(event.subject)):
            held = event.when & exchange.compacted & keeps(exchange, event.subject)
            for when, new in options(event.value, held):
                if type(new) is Unknown and new not in history.sources and not history.is_held_by(new):
                    return unresolved("the history", new)
                if lacks(when & held, keeps(exchange, new)) and not exchange.taints_on(new, Part.SUMMARY):
                    return Unchecked("the history is replaced by one in which the block is not seen", event.span)
    return None


def skipped_rewrites(history: History) -> Iterator[Event]:
    """The calls, not followed, that may change the history in place, or whose result is sent in its place."""
    for event in filter(_is_skipped, history.machine.events[Action.ESCAPE]):
        if any(map(history.is_source, reachable(event.value))) and type(result := event.subject) is Unknown:
            changes = summary_of(result.thunk.skipped).changes if isinstance(result.thunk.skipped, ir.Function) else ()
            if history.is_source(result) or any(root.startswith("#") for root, _ in changes):
                yield event


def has_skipped_handler(machine: Machine) -> bool:
    """Whether a budget kept a run out of code that was handed a reply."""
    results = (event.subject for event in machine.events[Action.ESCAPE])
    skipped = (result for result in results if type(result) is Unknown and result.thunk.skipped)
    return any(taint.kind in (Part.SUMMARY, Part.PASS_COUNT) for result in skipped for taint in result.taints)


def _leaving(history: History) -> list[Event]:
    return list(history.events(Action.ESCAPE, Action.RETURN))


def _is_skipped(event: Event) -> bool:
    return (
        type(event.subject) is Unknown
        and event.subject.thunk.skipped is not None
        and event.subject.thunk.resolved is None
    )


def _skipped(history: History, *kinds: Kind) -> Unchecked | None:
    calls = filter(_is_skipped, history.events(Action.ESCAPE))
    return _first("the reply", (event for event in calls if history.exchange.taints_on(event.value, *kinds)))


def _first(subject: str, events: Iterable[Event]) -> Unchecked | None:
    for event in events:
        if event.subject is event.value:
            return Unchecked(f"{subject} is returned to a caller that was not found", event.span)
        place = "is too large to follow" if _is_skipped(event) else "lies outside the project, or could not be resolved"
        return Unchecked(f"{subject} goes to code that {place}", event.span)
    return None
