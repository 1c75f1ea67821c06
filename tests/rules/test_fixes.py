"""The real rules' fixes: the result parses, the finding is gone, no new one appears, and a second run does nothing."""

import ast
import json
from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from compactlint.base.source import language_of
from compactlint.syntax.decode import decode
from compactlint.syntax.parse import parse
from fixes.test_layouts import Layout
from rules.cases import CASES

FIX = ("--fix", "--unsafe-fixes")
COMPACT_BETA, CLEARING_BETA = "compact-2026-01-12", "context-management-2025-06-27"
SENDERS = {
    "py": "import anthropic\n\nbody = {}\nanthropic.Anthropic().beta.messages.create(**body)",
    "ts": 'import Anthropic from "@anthropic-ai/sdk";\n\nawait new Anthropic().beta.messages.create({});',
}


def tally(findings):
    return Counter((finding["path"], finding["rule"]) for finding in findings)


def fix_and_verify(checkout, files, *options):
    """Returns the findings before the fixes, and after."""
    checkout.write(files)
    before = checkout.report(*options)["findings"]
    report = checkout.report(*FIX, *options)
    fixed = {name: checkout.read(name) for name in files}
    changed = {name for name in files if fixed[name] != files[name]}
    assert bool(changed) == any(finding["fix"] for finding in before)
    assert report["summary"]["errors"] == []
    for name in filter(language_of, changed):
        assert not parse(decode(name, fixed[name].encode())).errors, fixed[name]
        if name.endswith(".py"):
            ast.parse(fixed[name].encode())
        elif name.endswith(".ipynb"):
            json.loads(fixed[name])

    again = checkout.report(*FIX, *options)
    assert {name: checkout.read(name) for name in files} == fixed
    assert (again["findings"], again["summary"]["fixed"]) == (report["findings"], [])
    new = tally(again["findings"]) - tally(finding for finding in before if not finding["fix"])
    if any(finding["rule"] == "beta-header-mismatch" for finding in before):
        # No fix removes a beta, so one that stood in for the right one is now reported as idle.
        new = Counter({key: count for key, count in new.items() if key[1] != "beta-without-edit"})
    if any(finding["rule"] == "ignored-option" for finding in before):
        # That rule stands in for every fault inside the option, and those show once the option is read.
        assert "ignored-option" not in {rule for _, rule in new}, fixed
    else:
        assert new == {}, fixed
    return before, again["findings"]


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case.expected])
def test_the_fixes_of_a_case(name, checkout):
    fix_and_verify(checkout, CASES[name].files, *CASES[name].options)


def tokens(value):
    return {"type": "input_tokens", "value": value}


@st.composite
def faulty_bodies(draw):
    """A request with any mixture of faults that have a fix, and always a clearing edit with no minimum."""

    def one_of(*options):
        return draw(st.sampled_from(options))

    thinking = {"type": "clear_thinking_20251015", **one_of({"keep": "all"}, {})}
    clearing = {"type": "clear_tool_uses_20250919", **one_of({}, {"clear_at_least": tokens(0)})}
    clearing |= one_of({"trigger": tokens(30000)}, {"trigger": 30000}, {"triger": tokens(30000)})
    compaction = {"type": "compact_20260112", "trigger": one_of(tokens(150000), tokens(950000), tokens(40000), 150000)}
    compaction |= one_of({}, {"instructions": "Summarize the work, and keep every file name."})
    return {
        "model": "claude-opus-4-6",
        "thinking": {"type": "adaptive"},
        "tools": [{"name": "search"}],
        "betas": one_of([CLEARING_BETA, COMPACT_BETA], [CLEARING_BETA], [CLEARING_BETA, "compact-2026-01-21"]),
        "context_management": {"edits": draw(st.permutations([thinking, clearing, compaction]))},
    }


def written(body, layout):
    if layout.suffix == "yaml":
        return layout.block(body, "")
    if layout.suffix == "toml":
        path = "context_management.edits"
        tables = [f"[[{path}]]\n{layout.table(edit, path + '.')}" for edit in body["context_management"]["edits"]]
        rest = {key: value for key, value in body.items() if key != "context_management"}
        return "\n\n".join([layout.table(rest, ""), *tables])
    return SENDERS.get(layout.suffix, "{}").format(layout.flow(body, ""))


@pytest.mark.parametrize("suffix", ["py", "ts", "json", "yaml", "toml"])
@settings(derandomize=True, deadline=None, max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(body=faulty_bodies(), random=st.randoms(use_true_random=True))
def test_every_fault_is_fixed_in_every_layout(suffix, checkout, body, random):
    layout = Layout(suffix, random)
    mark, line_end = layout.pick("", "\ufeff"), layout.pick("\n", "\r\n")
    text = mark + (written(body, layout) + layout.pick("", "\n")).replace("\n", line_end)
    name = f"agent.{suffix}"

    before, after = fix_and_verify(checkout, {name: text}, "--no-cache")
    result = checkout.read(name)
    assert (name, "missing-clear-at-least") in tally(before), text
    assert [finding["message"] for finding in after] == [], result
    assert result.startswith("\ufeff") == bool(mark)
    assert result.count("note") == text.count("note")
    assert "\n" not in text or result.count("\n") == result.count(line_end)


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("clients/non-beta-method-py", 'edits.insert(0, {"type": "clear_thinking_20251015"'),
        ("clearing/clear-at-least-env-default-zero-ts", "?? 20_000)"),
        ("history/final-text-spread-into-history-ts", "content: (await stream.finalMessage()).content }"),
        ("streams/text-stream-collected-into-history-py", "(await stream.get_final_message()).content"),
        (
            "thinking/no-thinking-edit-models-differ-in-retention-py",
            '{"type": "clear_thinking_20251015", "keep": "all"},',
        ),
        ("imports/json-import-supplies-model-and-trigger-ts", '"summariseAfter": 50000'),
        ("on-demand/on-demand-under-the-threshold-beta-py", 'betas=[constants.COMPACTION_BETA, "compact-2026-09-04"],'),
        ("triggers/trigger-from-a-settings-class-py", "Field(default=600_000,"),
        ("frameworks/litellm-router-deployment-compacts", "turns.append(reply.choices[0].message.model_dump())"),
    ],
)
def test_what_a_fix_writes(name, code, checkout):
    fix_and_verify(checkout, CASES[name].files)
    assert code in "".join(map(checkout.read, CASES[name].files))


AI_SDK_CHAT = """import { anthropic } from "@ai-sdk/anthropic";
import { CALL } from "ai";

export async function chat(messages) {
  const result = await CALL({
    model: anthropic("claude-sonnet-5"),
    messages,
    providerOptions: { anthropic: { contextManagement: { edits: [{ type: "compact_20260112" }] } } },
  });
  messages.push({ role: "assistant", content: await result.text });
}
"""


@pytest.mark.parametrize(
    ("version", "call", "code"),
    [
        ("6.0.0", "generateText", "messages.push(...result.response.messages);"),
        ("7.0.0", "generateText", "messages.push(...result.responseMessages);"),
        ("6.0.0", "streamText", "messages.push(...(await result.response).messages);"),
    ],
)
def test_the_ai_sdk_gets_its_own_turns_back(version, call, code, checkout):
    manifest = json.dumps({"dependencies": {"ai": version}})
    fix_and_verify(checkout, {"package.json": manifest, "chat.ts": AI_SDK_CHAT.replace("CALL", call)})
    assert code in checkout.read("chat.ts")


def test_langchain_gets_the_whole_content(checkout):
    code = CASES["frameworks/langchain-py-text-accessor-in-history"].files["study_buddy.py"]
    code = code.replace("feedback = model.invoke(history).text", "reply = model.invoke(history)")
    fix_and_verify(checkout, {"chat.py": code.replace("feedback", "reply.text")})
    assert "AIMessage(content=reply.content)" in checkout.read("chat.py")


def test_a_header_that_hides_the_betas_is_not_changed_safely(checkout):
    checkout.write(CASES["betas/extra-headers-overwrite-betas-py"].files)
    assert checkout.report("--fix")["summary"]["fixed"] == []
