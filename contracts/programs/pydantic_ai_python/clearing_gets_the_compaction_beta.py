from pydantic_ai import Agent

agent = Agent(
    "anthropic:claude-sonnet-4-6",
    model_settings={
        "anthropic_context_management": {
            "edits": [{"type": "clear_tool_uses_20250919", "clear_at_least": {"type": "input_tokens", "value": 16_000}}]
        }
    },
)
agent.run_sync("Hello")
