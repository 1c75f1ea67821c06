"""Finds the compaction block of one call among the messages of another."""

from collections.abc import Iterator

from compactlint.api.features import Feature
from compactlint.api.handling import CarriedBlock
from compactlint.api.request import Request, lacks
from compactlint.flow.exchange import Exchange
from compactlint.flow.keeping import keeps


def find_carried(exchange: Exchange, exchanges: list[Exchange]) -> Iterator[CarriedBlock]:
    request = exchange.request
    rounds = [other.request for other in exchanges if other.request.span == request.span]
    for origin in exchanges:
        is_earlier_call = origin.time < exchange.time and origin.request.span != request.span
        if origin.compacted and is_earlier_call and (block := _carried(origin, request, rounds)):
            yield block


def _carried(origin: Exchange, request: Request, rounds: list[Request]) -> CarriedBlock | None:
    when = request.when & origin.compacted & keeps(origin, request.body.get("messages").value, is_sent=True)
    feature = Feature.ON_DEMAND if origin.is_on_demand else Feature.COMPACT
    compacts = origin.request.uses(feature)
    is_other_branch = not origin.is_on_demand and any(not one.when & compacts for one in rounds)
    if not when or is_other_branch or not request.when.is_exact:
        return None
    origin_lacks_beta = lacks(compacts, origin.request.betas.may_send(feature.beta))
    return CarriedBlock(feature, origin.request.span, when, origin_lacks_beta)
