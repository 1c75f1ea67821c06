import litellm

litellm.completion(
    messages=[{"role": "user", "content": "Hello"}],
    model="bedrock/invoke/us.anthropic.claude-opus-4-6-v1",
    context_management={"edits": [{"type": "compact_20260112", "trigger": {"type": "input_tokens", "value": 140_000}}]},
)
