from agno.agent import Agent
from agno.models.anthropic import Claude

model = Claude(
    id="claude-sonnet-4-5",
    betas=["context-management-2025-06-27"],
    context_management={
        "edits": [{"type": "clear_tool_uses_20250919", "clear_at_least": {"type": "input_tokens", "value": 10_000}}]
    },
)
Agent(model=model).run("Hello")
