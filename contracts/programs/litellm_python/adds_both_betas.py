import litellm

litellm.completion(
    model="anthropic/claude-opus-4-6",
    messages=[{"role": "user", "content": "Hello"}],
    context_management={
        "edits": [
            {"type": "clear_tool_uses_20250919", "clear_at_least": {"type": "input_tokens", "value": 14_000}},
            {"type": "compact_20260112", "trigger": {"type": "input_tokens", "value": 130_000}},
        ]
    },
)
