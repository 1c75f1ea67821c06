from agno.agent import Agent
from agno.models.aws import Claude

model = Claude(
    id="us.anthropic.claude-opus-4-6-v1",
    context_management={
        "edits": [{"type": "clear_tool_uses_20250919", "clear_at_least": {"type": "input_tokens", "value": 14_000}}]
    },
    betas=["context-management-2025-06-27"],
)
Agent(model=model).run("Hello")
