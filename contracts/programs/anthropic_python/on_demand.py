from anthropic import Anthropic

Anthropic().beta.messages.create(
    model="claude-opus-4-6",
    max_tokens=2048,
    messages=[{"role": "user", "content": "Hello"}],
    betas=["compact-2026-09-04"],
    compaction={"type": "summarize", "instructions": "Keep every decision."},
)
