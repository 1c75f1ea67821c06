from pydantic_ai import Agent, MemoryTool
from pydantic_ai.capabilities import NativeTool

agent = Agent("anthropic:claude-sonnet-4-6", capabilities=[NativeTool(MemoryTool())])


@agent.tool_plain
def memory(command: str) -> str:
    return command


agent.run_sync(
    "Hello",
    model_settings={
        "anthropic_context_management": {
            "edits": [{"type": "clear_tool_uses_20250919", "clear_at_least": {"type": "input_tokens", "value": 12_000}}]
        }
    },
)
