from anthropic import AnthropicBedrock

AnthropicBedrock().beta.messages.create(
    model="us.anthropic.claude-opus-4-6-v1",
    max_tokens=256,
    messages=[{"role": "user", "content": "Hello"}],
    betas=["compact-2026-01-12"],
    extra_body={"anthropic_beta": ["context-management-2025-06-27"]},
    context_management={
        "edits": [
            {"type": "clear_tool_uses_20250919", "clear_at_least": {"type": "input_tokens", "value": 20_000}},
            {"type": "compact_20260112", "trigger": {"type": "input_tokens", "value": 100_000}},
        ]
    },
)
