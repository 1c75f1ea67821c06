from anthropic import Anthropic

Anthropic().beta.messages.create(
    betas="compact-2026-01-12",
    context_management={"edits": [{"type": "compact_20260112", "trigger": {"type": "input_tokens", "value": 100_000}}]},
    model="claude-opus-4-6",
    messages=[{"role": "user", "content": "Hello"}],
    max_tokens=256,
)
