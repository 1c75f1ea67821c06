"""Decides whether to play another turn of a conversation, to see what becomes of a reply."""

from compactlint.flow.exchange import Exchange
from compactlint.flow.history import History
from compactlint.interp.guards import ALWAYS, NEVER, Guard
from compactlint.interp.machine import Machine
from compactlint.interp.trace import Action
from compactlint.interp.values import Items, Unknown, options, reachable
from compactlint.spec.features import Feature

_MOST_ROUNDS = 3  # of one call in one run


def another_round(machine: Machine, exchange: Exchange, exchanges: list[Exchange]) -> Guard:
    """When to send a request again."""
    same = (other for other in exchanges if other.request.span == exchange.request.span)
    # An attempt that failed is no turn of the conversation.
    rounds = [other for other in same if other is exchange or other.request.when.overlaps(exchange.request.when)]
    if not exchange.compacted or len(rounds) >= _MOST_ROUNDS:
        return NEVER
    history = History(machine, rounds[0], exchanges)
    if len(rounds) == 1 and _has_new_inputs(history):
        return ALWAYS  # after a failure too, which is when a fallback is chosen
    return (
        exchange.request.uses(Feature.COMPACT, Feature.ON_DEMAND) if _shows_more(history, rounds, exchanges) else NEVER
    )


def _shows_more(history: History, rounds: list[Exchange], exchanges: list[Exchange]) -> bool:
    machine, exchange = history.machine, history.exchange
    has_come_back = any(history.is_sent_as_it_is(write.target) for write in history.writes)
    if not has_come_back:
        return True
    if len(rounds) > 1:
        return False
    # Calls that came before this one see its block only on the next turn.
    has_other_calls = len(exchanges) > 1 or _was_handed_to_deferred_code(history)
    may_be_rewritten = not machine.walked.isdisjoint(exchange.whole_sources)
    return (
        has_other_calls or may_be_rewritten or exchange.is_on_demand or any(not write.kept for write in history.writes)
    )


def _has_new_inputs(history: History) -> bool:
    """Whether a variable that held the model or the betas has been given another value since the call."""
    request = history.exchange.request
    sent = {one.span for one in (*request.body.get("model").constants(), *request.betas.sent) if one.span}
    replaced = (event.subject for event in history.machine.events[Action.REPLACE] if history.is_after_call(event))
    olds = [old for value in replaced for _, old in options(value)]
    members = (item.value for old in olds if type(old) is Items for item in old.items)
    return any(one.span in sent for one in (*olds, *members))


def _was_handed_to_deferred_code(history: History) -> bool:
    earlier = (event for event in history.machine.events[Action.ESCAPE] if not history.is_after_call(event))
    deferred = (event for event in earlier if type(event.subject) is Unknown and event.subject.thunk.follow)
    return any(map(history.is_source, reachable(*(event.value for event in deferred))))
