import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compactlint.spec.models import Catalogue, Model
from compactlint.spec.prices import clearing_payback, summary_cost

OPUS = Catalogue().find("claude-opus-5")  # $5 in, $25 out, $0.50 to read the cache, $6.25 to write it
HAIKU = Catalogue().find("claude-haiku-5-5")  # five times dearer above 100,000 tokens


def test_payback():
    payback = clearing_payback(OPUS, 100_000, 20_000)
    assert (payback.rewrite_usd, payback.saving_usd_per_turn, payback.turns) == pytest.approx((0.46, 0.01, 46))


def test_clearing_down_past_the_price_step_pays_back_at_once():
    assert clearing_payback(HAIKU, 120_000, 30_000).turns == 3
    assert clearing_payback(HAIKU, 100_000, 25_000).turns == 35


def test_summary_cost():
    assert summary_cost(OPUS, 150_000) == pytest.approx(0.8375)
    assert summary_cost(HAIKU, 150_000) == pytest.approx(5 * 0.01675)


def test_no_figure_without_prices_or_a_possible_clearing():
    assert summary_cost(Model("mine", ""), 1) is None
    assert clearing_payback(Model("mine", ""), 100, 10) is None
    assert clearing_payback(OPUS, 100, 0) is None
    assert clearing_payback(OPUS, 100, 100) is None


@settings(derandomize=True)
@given(st.sampled_from([OPUS, HAIKU]), st.integers(1, 149_998))
def test_clearing_more_never_pays_back_later(model, cleared):
    assert clearing_payback(model, 150_000, cleared + 1).turns <= clearing_payback(model, 150_000, cleared).turns
