import anthropic

message = anthropic.Anthropic().beta.messages.create(
    model="claude-opus-4-6",
    max_tokens=4096,
    betas=["compact-2026-01-12", "context-management-2025-06-27"],
    thinking={"type": "adaptive"},
    messages=[{"role": "user", "content": "Plan the migration."}],
    context_management={
        "edits": [
            {"type": "clear_thinking_20251015", "keep": {"type": "thinking_turns", "value": 2}},
            {
                "type": "clear_tool_uses_20250919",
                "trigger": {"type": "input_tokens", "value": 60_000},
                "keep": {"type": "tool_uses", "value": 5},
                "clear_at_least": {"type": "input_tokens", "value": 15_000},
                "exclude_tools": ["search", "memory"],
            },
            {"type": "compact_20260112", "trigger": {"type": "input_tokens", "value": 120 * 1000}},
        ]
    },
)
assert message.content[0].type == "compaction"
