import pytest

from compactlint.spec.features import MINIMUM_COMPACT_TRIGGER, Feature, feature_of, is_newer, nearest


def test_facts_come_from_the_data():
    assert Feature.COMPACT.beta == "compact-2026-01-12"
    assert Feature.CLEAR_TOOL_USES.defaults["keep"] == {"type": "tool_uses", "value": 3}
    assert Feature.ON_DEMAND.options == ("instructions",)
    assert MINIMUM_COMPACT_TRIGGER == 50_000


def test_only_edits_are_found_by_type():
    assert feature_of("clear_thinking_20251015") is Feature.CLEAR_THINKING
    assert feature_of("summarize") is None


@pytest.mark.parametrize(
    ("edit_type", "expected"),
    [("compact_20270301", True), ("compact_20260112", False), ("compact_20250101", False), ("squash_20270301", False)],
)
def test_newer_edits(edit_type, expected):
    assert is_newer(edit_type) is expected


@pytest.mark.parametrize(
    ("word", "expected"),
    [("clearAtLeast", "clear_at_least"), ("excluded_tools", "exclude_tools"), ("triger", "trigger"), ("model", None)],
)
def test_nearest(word, expected):
    assert nearest(word, Feature.CLEAR_TOOL_USES.options) == expected
