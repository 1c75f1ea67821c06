from agno.agent import Agent
from agno.models.aws import Claude

params = {
    "context_management": {
        "edits": [{"type": "compact_20260112", "trigger": {"type": "input_tokens", "value": 100_000}}]
    }
}
Agent(model=Claude(id="us.anthropic.claude-opus-4-6-v1", betas=["compact-2026-01-12"], request_params=params)).run(
    "Hello"
)
