from langchain.chat_models import init_chat_model

model = init_chat_model("anthropic:claude-sonnet-4-5", betas=["context-management-2025-06-27"])
model.bind(
    context_management={
        "edits": [{"type": "clear_tool_uses_20250919", "clear_at_least": {"type": "input_tokens", "value": 22_000}}]
    }
).invoke("Hello")
