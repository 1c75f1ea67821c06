from anthropic import Anthropic

Anthropic().messages.create(
    model="claude-sonnet-4-5",
    max_tokens=256,
    messages=[{"role": "user", "content": "Hello"}],
    extra_headers={"anthropic-beta": "context-management-2025-06-27"},
    extra_body={
        "context_management": {
            "edits": [{"type": "clear_tool_uses_20250919", "clear_at_least": {"type": "input_tokens", "value": 10_000}}]
        }
    },
)
