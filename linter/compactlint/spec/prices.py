"""What clearing and compaction cost, at list prices."""

import math

from msgspec import Struct

from compactlint.spec.models import Model

SUMMARY_TOKENS = 3_500  # the length assumed for a summary
_PRICED_TOKENS = 1_000_000


class Payback(Struct, frozen=True):
    rewrite_usd: float  # what writing the remaining context to the cache costs beyond reading it
    saving_usd_per_turn: float
    turns: int  # the requests, counting the one that clears, after which the savings cover the rewrite


def clearing_payback(model: Model, context_tokens: int, cleared_tokens: int) -> Payback | None:
    """When one clearing has paid for the cache that it broke. None without prices, or if nothing would be left.

    Assumes that the whole context was cached, that all that remains is written again to the five-minute cache
    (the oldest results go first, so little of the prefix survives), and that every later turn hits the cache.
    """
    if model.prices is None or not 0 < cleared_tokens < context_tokens:
        return None
    remaining = context_tokens - cleared_tokens
    read_before = _usd(model, context_tokens, context_tokens * model.prices.cache_read)
    read_after = _usd(model, remaining, remaining * model.prices.cache_read)
    rewrite = _usd(model, remaining, remaining * model.prices.cache_write) - read_after
    saving = read_before - read_after
    # Rounding first keeps floating-point dust from adding a turn.
    return Payback(rewrite, saving, max(1, math.ceil(round(rewrite / saving, 6))))


def summary_cost(model: Model, input_tokens: int) -> float | None:
    """US dollars for one compaction pass that reads its input uncached and writes `SUMMARY_TOKENS`."""
    if model.prices is None or model.threshold_compaction is False:
        return None
    return _usd(model, input_tokens, input_tokens * model.prices.input + SUMMARY_TOKENS * model.prices.output)


def dollars(amount: float) -> str:
    """Cents, or two significant digits of a smaller amount."""
    digits = 1 - math.floor(math.log10(amount)) if 0 < amount < 0.1 else 2
    whole, _, fraction = f"{amount:,.{digits}f}".partition(".")
    return f"${whole}.{fraction.rstrip('0'):0<2}"


def _usd(model: Model, prompt_tokens: int, tokens_times_price: float) -> float:
    step = model.price_step
    factor = step.factor if step and prompt_tokens > step.tokens else 1
    return tokens_times_price * factor / _PRICED_TOKENS
