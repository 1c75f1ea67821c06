from anthropic import Anthropic

client = Anthropic(default_headers={"anthropic-beta": "compact-2026-01-12"})
client.beta.messages.create(
    betas=["context-management-2025-06-27"],
    context_management={
        "edits": [{"type": "clear_tool_uses_20250919", "clear_at_least": {"type": "input_tokens", "value": 18_000}}]
    },
    model="claude-opus-4-6",
    max_tokens=256,
    messages=[{"role": "user", "content": "Hello"}],
)
