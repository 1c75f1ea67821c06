from langchain_anthropic import ChatAnthropic

model = ChatAnthropic(
    model="claude-sonnet-4-5",
    context_management={
        "edits": [{"type": "clear_tool_uses_20250919", "clear_at_least": {"type": "input_tokens", "value": 20_000}}]
    },
)
model.bind_tools([{"type": "memory_20250818", "name": "memory"}]).invoke("Hello")
