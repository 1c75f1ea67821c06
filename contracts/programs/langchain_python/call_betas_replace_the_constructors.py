from langchain_anthropic import ChatAnthropic

model = ChatAnthropic(
    model_name="claude-opus-4-6",
    context_management={"edits": [{"type": "compact_20260112", "trigger": {"type": "input_tokens", "value": 130_000}}]},
    betas=["compact-2026-01-12"],
)
model.invoke("Hello", betas=["context-management-2025-06-27"])
