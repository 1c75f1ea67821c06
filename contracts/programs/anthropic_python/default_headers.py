from anthropic import Anthropic

client = Anthropic(default_headers={"anthropic-beta": "compact-2026-01-12"})
client.beta.messages.create(
    model="claude-opus-4-6",
    max_tokens=256,
    messages=[{"role": "user", "content": "Hello"}],
    context_management={"edits": [{"type": "compact_20260112", "trigger": {"type": "input_tokens", "value": 130_000}}]},
)
