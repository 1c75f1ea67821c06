from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compactlint.spec.data import load
from compactlint.spec.models import Catalogue, is_claude, tier_of

HAIKU = "claude-haiku-4-5-20251001"


class Custom(NamedTuple):
    name: str
    like: str | None = None
    context_window: int | None = None


@pytest.mark.parametrize(
    ("spelling", "expected"),
    [
        ("claude-haiku-4-5", HAIKU),
        ("claude-haiku-4-5@20251001", HAIKU),
        ("anthropic/claude-haiku-4.5", HAIKU),
        ("openrouter/anthropic/claude-haiku-4.5:beta", HAIKU),
        ("arn:aws:bedrock:us-east-1:1:inference-profile/us.anthropic.claude-haiku-4-5-20251001-v1:0", HAIKU),
        ("anthropic.claude-3-haiku-20240307-v1:0:200k", "claude-3-haiku-20240307"),
        ("bedrock/converse/global.anthropic.claude-opus-4-6-v1", "claude-opus-4-6"),
        ("vertex_ai/claude-opus-4-6@default", "claude-opus-4-6"),
        ("claude-3-5-sonnet-v2@20241022", "claude-3-5-sonnet-20241022"),
        ("claude-3-5-sonnet-latest", "claude-3-5-sonnet-20241022"),
        ("claude-opus-4-0", "claude-opus-4-20250514"),
        ("Claude-Opus-5[1m]", "claude-opus-5"),
    ],
)
def test_spellings(spelling, expected):
    assert Catalogue().find(spelling).id == expected


@pytest.mark.parametrize("spelling", ["claude-opus-6", "claude-opus-5-9", "prod-claude-haiku-4-5", "gpt-5", ""])
def test_unknown_ids_are_not_guessed(spelling):
    assert Catalogue().find(spelling) is None


@settings(derandomize=True)
@given(
    st.sampled_from([row["id"] for row in load("models")["models"]]),
    st.sampled_from(["", "anthropic/", "anthropic:", "eu.anthropic.", "bedrock:us-gov.anthropic."]),
    st.sampled_from(["", "-v1", "-v2:0", "@default", "[1m]"]),
)
def test_routes_do_not_change_the_model(model, prefix, suffix):
    assert Catalogue().find(prefix + model + suffix).id == model


def test_an_alias_takes_the_facts_of_its_model_and_its_own_window():
    model = Catalogue([Custom("fast", "claude-opus-5", 200_000)]).find("litellm_proxy/fast")
    assert (model.id, model.tier, model.context_window, model.threshold_compaction) == ("fast", "opus", 200_000, True)


def test_a_smaller_window_holds_for_every_spelling_of_a_plain_id():
    catalogue = Catalogue([Custom("claude-opus-5", None, 200_000), Custom("vertex_ai/claude-sonnet-5", None, 300_000)])
    assert catalogue.find("us.anthropic.claude-opus-5").context_window == 200_000
    assert catalogue.find("vertex_ai/claude-sonnet-5").context_window == 300_000
    assert catalogue.find("claude-sonnet-5").context_window == 1_000_000


def test_a_model_like_no_other_has_only_its_window():
    catalogue = Catalogue([Custom("huge", None, 2_000_000)])
    assert catalogue.find("huge").threshold_compaction is None
    assert (catalogue.largest_window, Catalogue().largest_window) == (2_000_000, 1_000_000)


@pytest.mark.parametrize(
    ("spelling", "tier"),
    [("claude-opus-6", "opus"), ("us.anthropic.claude-3-5-haiku", "haiku"), ("claude-saga-7", "saga"), ("gpt-5", None)],
)
def test_tiers(spelling, tier):
    assert tier_of(spelling) == tier
    assert is_claude(spelling) is (tier is not None)
