from pydantic_ai import Agent
from pydantic_ai.models.anthropic import AnthropicModelSettings

settings = AnthropicModelSettings(
    anthropic_betas=["context-management-2025-06-27"],
    anthropic_context_management={
        "edits": [
            {"type": "clear_tool_uses_20250919", "clear_at_least": {"type": "input_tokens", "value": 18_000}},
            {"type": "compact_20260112", "trigger": {"type": "input_tokens", "value": 100_000}},
        ]
    },
)
Agent("anthropic:claude-opus-4-6").run_sync("Hello", model_settings=settings)
