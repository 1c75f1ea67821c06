import io
import json

import pytest
from msgspec.structs import replace
from rich.cells import cell_len

from compactlint.analysis.examination import EditSummary, OptionSummary, RequestSummary
from compactlint.base.verdict import Status, Verdict
from compactlint.reports.inspection import write_inspection
from compactlint.workspace.settings import CustomModel, Settings, SettingsByFolder
from reports.samples import AGENT, place, view_of

AT = place(AGENT, "send(history, EDITS)")
CLEARING = EditSummary(
    "clear_tool_uses_20250919",
    AT,
    False,
    (
        OptionSummary("trigger", (100_000,), "input_tokens", is_default=True),
        OptionSummary("keep", (1,), "tool_uses", may_be_unknown=True),
        OptionSummary("clear_at_least", (20_000,), "input_tokens"),
        OptionSummary("exclude_tools", ("memory", "search")),
    ),
)
COMPACTION = EditSummary("compact_20260112", AT, True, (OptionSummary("trigger", (600_000,), "input_tokens"),))
REQUEST = RequestSummary(
    AT,
    "Python SDK",
    ("claude-opus-5",),
    ("compact-2026-01-12", "context-management-2025-06-27"),
    (CLEARING, COMPACTION),
    "keeps the compaction block",
    "leaves out the compaction pass",
    (("tools", "`load_tools()` comes from another package"),),
    frozenset({AGENT.path}),
    verdicts=(
        Verdict("one", Status.FAULT),
        *(Verdict(rule, Status.UNCHECKED, "the trail ends", AT) for rule in ("two", "three")),
        Verdict("four", Status.CLEAR),
        Verdict("five", Status.NOT_APPLICABLE),
    ),
)


def inspect(format, *requests, models=(), width=80):
    stream = io.StringIO()
    write_inspection(
        format, requests, SettingsByFolder({"/repo": Settings(models=models)}), view_of(width=width), stream
    )
    return stream.getvalue()


@pytest.mark.parametrize(
    "expected",
    [
        "trigger 100,000 input tokens (default)",
        "keep 1 tool use or unknown",
        'exclude_tools "memory", "search"',
        "threshold compaction · conditional",
        "window 1,000,000 tokens · claude-opus-5",
        "Clearing 20,000 of 100,000 tokens pays back after 46 turns: $0.46 to rewrite the cache, $0.01 saved a turn.",
        "Compacting 600,000 tokens costs about $3.09.",
        "unresolved tools: `load_tools()` comes from another package",
        "Costs are at list prices",
        "fault one unchecked two, three: the trail ends · line 4 clear four Costs",
        "Found 1 request: 0 fully checked, 1 in part.",
    ],
)
def test_the_card(expected):
    assert expected in " ".join(inspect("full", REQUEST).split())


@pytest.mark.parametrize("width", [60, 80, 120])
def test_the_bar_is_to_scale_and_fits(width):
    lines = inspect("full", REQUEST, width=width).splitlines()
    [bar] = [line for line in lines if "60%" in line]
    assert bar.count("▇") / (bar.count("▇") + bar.count("▁")) == pytest.approx(0.6, abs=0.02)
    assert max(map(cell_len, lines)) <= width


def test_an_unknown_model_has_an_assumed_window_and_no_prices():
    output = inspect("full", replace(REQUEST, models=()))
    assert "assumed: the largest known" in output
    assert "$" not in output


def test_json_uses_the_users_models():
    request = replace(REQUEST, models=("fast",))
    document = json.loads(inspect("json", request, models=(CustomModel("fast", "claude-opus-5", 200_000),)))
    [outlook] = document["requests"][0]["outlook"]
    assert (outlook["context_window"], outlook["window_is_assumed"]) == (200_000, False)
    assert [trigger["tokens"] for trigger in outlook["triggers"]] == [100_000, 600_000]
    assert outlook["triggers"][0]["payback"]["turns"] == 46


def test_no_payback_is_claimed_for_an_unknown_amount():
    options = (CLEARING.options[0], OptionSummary("clear_at_least", (), may_be_unknown=True))
    assert "pays back" not in inspect("full", replace(REQUEST, edits=(replace(CLEARING, options=options),)))


def test_json_has_every_verdict():
    fault, unchecked, *_, last = json.loads(inspect("json", REQUEST))["requests"][0]["verdicts"]
    assert (fault, last) == ({"rule": "one", "status": "fault"}, {"rule": "five", "status": "not-applicable"})
    assert (unchecked["reason"], unchecked["path"], unchecked["line"]) == ("the trail ends", "app/agent.py", 4)


def test_no_requests():
    assert inspect("full") == "Found no request that compacts or edits its context.\n"
    assert json.loads(inspect("json"))["requests"] == []
