from langchain.agents import create_agent
from langchain_anthropic import ChatAnthropic

edit = {"type": "clear_tool_uses_20250919", "clear_at_least": {"type": "input_tokens", "value": 14_000}}
model = ChatAnthropic(
    model="claude-opus-4-6",
    betas=["context-management-2025-06-27"],
    model_kwargs={"context_management": {"edits": [edit]}},
)
create_agent(model).invoke({"messages": [{"role": "user", "content": "Hello"}]})
