import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compactlint.spec.features import EDITS
from compactlint.spec.schema import OPEN, UNKNOWN, Kind, problems

COMPACT, TOOLS, THINKING = EDITS


def count(unit, value):
    return {"type": unit, "value": value}


def found(data, part="edit"):
    return [(problem.kind, problem.path, problem.suggestion) for problem in problems(data, part)]


@pytest.mark.parametrize(
    "edit",
    [
        UNKNOWN,
        {OPEN: UNKNOWN},
        {"type": UNKNOWN, "anything": 1},
        {"type": "compact_20270601", "anything": 1},
        {"type": COMPACT, "trigger": count("input_tokens", 50_000.0), "instructions": None},
        {"type": COMPACT, "trigger": count(UNKNOWN, UNKNOWN)},
        {"type": COMPACT, "trigger": {"value": 60_000, OPEN: UNKNOWN}},
        {"type": TOOLS, "trigger": count("input_tokens", 500), "clear_tool_inputs": ["a", UNKNOWN]},
        {"type": THINKING, "keep": "all"},
        {"type": THINKING, "keep": {"type": "all"}},
        {"type": THINKING, "keep": {"type": UNKNOWN}},
        {"type": THINKING, "keep": count("thinking_turns", 2)},
    ],
)
def test_valid_edits(edit):
    assert found(edit) == []


@pytest.mark.parametrize(
    ("edit", "kind", "path", "suggestion"),
    [
        ({"type": "clear_tool_use_20250919"}, Kind.UNKNOWN_TYPE, ("type",), TOOLS),
        ({"type": "compact"}, Kind.UNKNOWN_TYPE, ("type",), COMPACT),
        ({"type": "compact-2026-01-12"}, Kind.UNKNOWN_TYPE, ("type",), COMPACT),
        ({"type": "clear_thinking_20250919"}, Kind.UNKNOWN_TYPE, ("type",), THINKING),
        ({"type": "summarize"}, Kind.UNKNOWN_TYPE, ("type",), None),
        ({"Type": COMPACT}, Kind.UNKNOWN_KEY, ("Type",), "type"),
        ({"keep": 1}, Kind.MISSING_KEY, ("type",), None),
        (COMPACT, Kind.WRONG_VALUE, (), None),
        ({"type": TOOLS, "clearAtLeast": 5}, Kind.UNKNOWN_KEY, ("clearAtLeast",), "clear_at_least"),
        ({"type": TOOLS, "keep": 5}, Kind.BARE_INTEGER, ("keep",), "tool_uses"),
        ({"type": TOOLS, "trigger": 30_000}, Kind.BARE_INTEGER, ("trigger",), "input_tokens"),
        ({"type": TOOLS, "trigger": 12}, Kind.BARE_INTEGER, ("trigger",), "tool_uses"),
        ({"type": TOOLS, "keep": True}, Kind.WRONG_VALUE, ("keep",), None),
        ({"type": TOOLS, "keep": None}, Kind.WRONG_VALUE, ("keep",), None),
        ({"type": TOOLS, "keep": count("input_tokens", 3)}, Kind.WRONG_VALUE, ("keep", "type"), "tool_uses"),
        ({"type": TOOLS, "keep": {"type": "tool_uses", "valeu": 3}}, Kind.UNKNOWN_KEY, ("keep", "valeu"), "value"),
        ({"type": TOOLS, "keep": {"type": "tool_uses", "count": 3}}, Kind.UNKNOWN_KEY, ("keep", "count"), "value"),
        ({"type": TOOLS, "exclude_tools": ["a", 1]}, Kind.WRONG_VALUE, ("exclude_tools", 1), None),
        ({"type": COMPACT, "trigger": count("input_tokens", 9)}, Kind.TOO_SMALL, ("trigger", "value"), 50_000),
        ({"type": COMPACT, "trigger": count("input_tokens", 0.8)}, Kind.WRONG_VALUE, ("trigger", "value"), None),
        ({"type": COMPACT, "trigger": {"value": 60_000}}, Kind.MISSING_KEY, ("trigger", "type"), "input_tokens"),
        ({"type": THINKING, "keep": 2}, Kind.BARE_INTEGER, ("keep",), "thinking_turns"),
        ({"type": THINKING, "keep": "ALL"}, Kind.WRONG_VALUE, ("keep",), "all"),
        ({"type": THINKING, "keep": count("turns", 2)}, Kind.WRONG_VALUE, ("keep", "type"), "thinking_turns"),
        ({"type": THINKING, "keep": {"value": 2}}, Kind.MISSING_KEY, ("keep", "type"), "thinking_turns"),
        ({"type": THINKING, "keep": count("all", 2)}, Kind.UNKNOWN_KEY, ("keep", "value"), None),
        ({"type": THINKING, "keep": {"type": "thinking_turns"}}, Kind.MISSING_KEY, ("keep", "value"), None),
    ],
)
def test_one_mistake_is_one_problem(edit, kind, path, suggestion):
    assert found(edit) == [(kind, path, suggestion)]


def test_the_envelope():
    assert found({"edits": [{"type": "nonsense"}]}, "context_management") == found(None, "context_management") == []
    assert found([{"type": TOOLS}], "context_management") == [(Kind.NOT_UNDER_EDITS, (), None)]
    assert found({"type": TOOLS}, "context_management") == [(Kind.NOT_UNDER_EDITS, (), None)]
    assert found({"edit": []}, "context_management") == [(Kind.UNKNOWN_KEY, ("edit",), "edits")]
    assert found({"edits": {"type": TOOLS}}, "context_management") == [(Kind.WRONG_VALUE, ("edits",), None)]


def test_on_demand_compaction():
    assert found({"type": "summarize", "instructions": "x" * 16_384}, "compaction") == []
    assert found({"type": "summarise", "instructions": "x" * 16_385, "trigger": 1}, "compaction") == [
        (Kind.WRONG_VALUE, ("type",), "summarize"),
        (Kind.WRONG_VALUE, ("instructions",), None),
        (Kind.UNKNOWN_KEY, ("trigger",), None),
    ]
    assert found({"trigger": 1}, "compaction") == [
        (Kind.MISSING_KEY, ("type",), "summarize"),
        (Kind.UNKNOWN_KEY, ("trigger",), None),
    ]


def test_messages_give_the_values_found():
    [problem] = problems({"type": COMPACT, "trigger": count("input_tokens", 32_768)}, "edit")
    assert problem.message == "`trigger.value` is 32,768, below the minimum of 50,000."


def test_values_that_python_calls_equal_are_remembered_apart():
    assert found({"type": COMPACT, "pause_after_compaction": True}) == []
    assert found({"type": COMPACT, "pause_after_compaction": 1}) != []


WORDS = st.sampled_from(["type", "value", "keep", "trigger", "all", "tool_uses", "edits", "a\nb", *EDITS])
DATA = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS | st.just(UNKNOWN),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS | st.just(OPEN), inner, max_size=3),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(list(EDITS)), st.dictionaries(WORDS, DATA, max_size=3))
def test_any_data_gives_single_lines_about_distinct_known_places(edit_type, options):
    edit = {"type": edit_type, **options}
    for part in ("edit", "compaction", "context_management"):
        result = problems(edit, part)
        assert len({problem.path for problem in result}) == len(result)
        assert not any("\n" in problem.message or "UNKNOWN" in problem.message for problem in result)
