from anthropic import Anthropic

params = {
    "model": "claude-opus-4-6",
    "max_tokens": 256,
    "messages": [{"role": "user", "content": "Hello"}],
    "context_management": {
        "edits": [{"type": "clear_tool_uses_20250919", "clear_at_least": {"type": "input_tokens", "value": 14_000}}]
    },
}
Anthropic().beta.messages.batches.create(
    betas=["context-management-2025-06-27"], requests=[{"custom_id": "first", "params": params}]
)
