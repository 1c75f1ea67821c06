"""Finds the compaction block of one call among the messages of another."""

from collections.abc import Iterator

from compactlint.flow.exchange import Exchange
from compactlint.flow.keeping import keeps
from compactlint.interp.guards import any_of
from compactlint.model.handling import CarriedBlock
from compactlint.model.request import Request, lacks
from compactlint.spec.features import Feature


def find_carried(exchange: Exchange, exchanges: list[Exchange]) -> Iterator[CarriedBlock]:
    request = exchange.request
    rounds = [other.request for other in exchanges if other.request.span == request.span]
    for origin in exchanges:
        is_earlier_call = origin.time < exchange.time and origin.request.span != request.span
        is_candidate = origin.compacted and is_earlier_call and not _is_other_branch(origin, rounds, exchanges)
        if is_candidate and (block := _carried(origin, request)):
            yield block


def _is_other_branch(origin: Exchange, rounds: list[Request], exchanges: list[Exchange]) -> bool:
    """Whether a call is what happens instead of the compacting one."""
    compacts = any_of(one.request.uses(Feature.COMPACT) for one in exchanges if one.occasion is origin.occasion)
    return not origin.is_on_demand and any(not (one.when & compacts).can_hold() for one in rounds)


def _carried(origin: Exchange, request: Request) -> CarriedBlock | None:
    when = request.when & origin.compacted & keeps(origin, request.body.get("messages").value, is_sent=True)
    feature = Feature.ON_DEMAND if origin.is_on_demand else Feature.COMPACT
    compacts = origin.request.uses(feature)
    if not when.can_hold():
        return None
    origin_lacks_beta = lacks(compacts, origin.request.betas.may_send(feature.beta))
    return CarriedBlock(feature, origin.request.span, when, origin_lacks_beta)
