"""What the findings say, where the wording turns on the request."""

import pytest

from compactlint.spec.features import Feature, is_misspelling

CLEAR, COMPACT = '{"type": "clear_tool_uses_20250919"}', '{"type": "compact_20260112"}'
HELLO = '[{"role": "user", "content": prompt}]'


def finding(checkout, rule, edits, *, model="claude-opus-5", messages=HELLO, extra="", after=""):
    code = f"""import anthropic
def ask(prompt, history):
    reply = anthropic.Anthropic().beta.messages.create(
        model="{model}", messages={messages}, context_management={{"edits": [{edits}]}}, {extra}
    )
    {after}
"""
    checkout.write({"agent.py": code})
    (found,) = checkout.report("--select", rule)["findings"]
    return f"{found['message']} {found['cost']}"


def test_a_cache_cost_is_claimed_only_where_there_is_a_cache(checkout):
    rule = "missing-clear-at-least"
    assert "cache" not in finding(checkout, rule, CLEAR)
    assert "If the prompt is cached" in finding(checkout, rule, CLEAR, messages="history")
    system = 'system=[{"type": "text", "text": prompt, "cache_control": {"type": "ephemeral"}}]'
    assert "breaks the prompt cache. Clearing 2,000" in finding(checkout, rule, CLEAR, extra=system)


@pytest.mark.parametrize(("model", "is_priced"), [("claude-opus-5", True), ("claude-haiku-4-5", False)])
def test_a_summary_is_priced_only_on_a_model_that_compacts(checkout, model, is_priced):
    after = 'history.append({"role": "assistant", "content": reply.content[-1].text})'
    said = finding(checkout, "compaction-block-dropped", COMPACT, model=model, messages="history", after=after)
    assert ("$" in said, "costs about" in checkout.run("inspect").stdout) == (is_priced, is_priced)


def test_several_missing_betas_make_a_sentence(checkout):
    said = finding(checkout, "beta-header-mismatch", f'{{"type": "clear_thinking_20251015"}}, {CLEAR}, {COMPACT}')
    assert said.startswith(
        "Thinking clearing, tool clearing and threshold compaction need the betas "
        "`context-management-2025-06-27` and `compact-2026-01-12`, but they are not sent."
    )


def test_a_removal_is_not_where_a_feature_is_turned_on(checkout):
    code = f"""import Anthropic from "@anthropic-ai/sdk";
export function ask(messages, isShort) {{
  const params = {{ messages, context_management: {{ edits: [{COMPACT}] }} }};
  if (isShort) delete params.context_management;
  return new Anthropic().messages.create(params);
}}"""
    checkout.write({"agent.ts": code})
    (found,) = checkout.report()["findings"]
    assert 4 not in [related["line"] for related in found["related"]]


@pytest.mark.parametrize(
    ("name", "feature", "expected"),
    [
        ("compact-2026-01-21", Feature.COMPACT, True),
        ("compaction-2026-01-12", Feature.COMPACT, True),
        ("compact_20260112", Feature.COMPACT, True),
        ("context-managment", Feature.CLEAR_TOOL_USES, True),
        ("context-editing-2025-06-27", Feature.CLEAR_TOOL_USES, True),
        ("compact-2099-03-01", Feature.COMPACT, False),
        ("context-2m-2026-10-01", Feature.CLEAR_TOOL_USES, False),
    ],
)
def test_what_counts_as_a_misspelt_beta(name, feature, expected):
    assert is_misspelling(name, feature.beta) is expected
