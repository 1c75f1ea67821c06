from litellm import completion

headers = {"anthropic-beta": "context-management-2025-06-27"}
completion(
    model="anthropic/claude-opus-4-6",
    extra_headers=headers,
    messages=[{"role": "user", "content": "Hello"}],
    context_management={"edits": [{"type": "compact_20260112", "trigger": {"type": "input_tokens", "value": 140_000}}]},
)
