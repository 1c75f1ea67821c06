from litellm import completion

completion(
    model="anthropic/claude-sonnet-4-6",
    context_management={"edits": [{"type": "compact_20260112", "trigger": {"type": "input_tokens", "value": 140_000}}]},
    messages=[{"role": "user", "content": "Hello"}],
)
