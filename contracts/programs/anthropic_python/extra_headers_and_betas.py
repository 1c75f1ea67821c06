from anthropic import Anthropic

Anthropic().beta.messages.create(
    extra_headers={"anthropic-beta": "context-management-2025-06-27"},
    betas=["compact-2026-01-12"],
    model="claude-opus-4-6",
    messages=[{"role": "user", "content": "Hello"}],
    max_tokens=256,
    context_management={"edits": [{"type": "compact_20260112", "trigger": {"type": "input_tokens", "value": 150_000}}]},
)
