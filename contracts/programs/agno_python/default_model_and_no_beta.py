from agno.agent import Agent
from agno.models.anthropic import Claude

Agent(
    model=Claude(
        context_management={
            "edits": [{"type": "compact_20260112", "trigger": {"type": "input_tokens", "value": 140_000}}]
        }
    )
).run("Hello")
