from langchain_anthropic import ChatAnthropic

model = ChatAnthropic(
    model="claude-opus-4-6",
    betas=["compact-2026-01-12"],
    context_management={
        "edits": [
            {"type": "clear_tool_uses_20250919", "clear_at_least": {"type": "input_tokens", "value": 16_000}},
            {"type": "compact_20260112", "trigger": {"type": "input_tokens", "value": 120_000}},
        ]
    },
)
model.invoke("Hello")
