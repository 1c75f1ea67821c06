"""Several runs may meet the same request. This picks the view with the most context."""

from collections import defaultdict

from compactlint.analysis.runs import Run
from compactlint.base.source import Span
from compactlint.flow.exchange import Exchange


def outermost(runs: list[Run], unfinished: set[object]) -> list[Exchange]:
    """Each request as its outermost callers send it, and each config that none of them sends.

    The view from an `unfinished` entry point stays, and stands for the callers that were not run.
    """
    by_call: defaultdict[Span, list[tuple[Run, Exchange]]] = defaultdict(list)
    for one in runs:
        for exchange in one.exchanges:
            if exchange.request.is_sent:
                by_call[exchange.request.span].append((one, exchange))
    for views in by_call.values():
        _prefer_traces(views)
    kept = [
        exchange
        for views in by_call.values()
        for inner, exchange in views
        if inner.entry.key in unfinished or not any(_supersedes(outer, seen, inner, exchange) for outer, seen in views)
    ]
    chosen = set(kept)
    rest = [exchange for one in reversed(runs) for exchange in one.exchanges if exchange not in chosen]
    covered = {span for exchange in kept for span in exchange.covers}
    models = {name for exchange in kept for name in _fixed_models(exchange)}
    for exchange in sorted(rest, key=_wholeness, reverse=True):
        # A shared config may also serve a model that no visible call uses.
        is_other = not exchange.request.is_sent and not (exchange.covers and _fixed_models(exchange) <= models)
        if is_other or not exchange.covers <= covered:
            kept.append(exchange)
            covered |= exchange.covers
    return kept


def _prefer_traces(views: list[tuple[Run, Exchange]]) -> None:
    """Once a caller's view traces a loss, what was inferred from within the functions that it calls is that loss."""
    tracing = [seen for _, seen in views if any(loss.is_traced for loss in seen.request.handling.losses)]
    for inner, exchange in views:
        if any(inner.entry.site.function in seen.stack for seen in tracing):
            handling = exchange.request.handling
            handling.losses = [loss for loss in handling.losses if loss.is_traced]


def _fixed_models(exchange: Exchange) -> set[str]:
    model = exchange.request.body.get("model")
    return set() if model.is_unknown and not exchange.request.is_sent else set(model.strings())


def _wholeness(exchange: Exchange) -> tuple[bool, int, int]:
    return exchange.request.is_sent, len(exchange.covers), len(exchange.request.body.keys())


def _has_lost_sight(outer: Exchange, inner: Exchange) -> bool:
    """Whether the nearer view traced a fault, where the wider one can tell nothing of the block."""
    wide, near = outer.request.handling, inner.request.handling
    is_silent = bool(outer.compacted) and not (wide.losses or wide.keeps_block)
    has_traced_loss = any(loss.is_traced for loss in near.losses)
    return is_silent and (has_traced_loss or bool(near.unchecked_cuts and not wide.unchecked_cuts))


def _supersedes(outer: Run, seen: Exchange, inner: Run, exchange: Exchange) -> bool:
    """Whether another run met the same call with more of its context."""
    function = inner.entry.site.function
    if outer is inner or outer.cut_short or function is None:
        return False
    if outer.is_rough and (not inner.is_rough or _has_lost_sight(seen, exchange)):
        return False
    if outer.entry.site.function is function:
        return outer.entry.subclass is not None and inner.entry.subclass is None
    return function in seen.stack and outer.entry.site.function not in exchange.stack
