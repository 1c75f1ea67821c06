from anthropic import Anthropic

Anthropic().beta.messages.create(
    model="claude-sonnet-4-6",
    max_tokens=512,
    messages=[{"role": "user", "content": "Hello"}],
    context_management={"edits": [{"type": "compact_20260112", "trigger": {"type": "input_tokens", "value": 110_000}}]},
)
