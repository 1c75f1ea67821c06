from anthropic import AsyncAnthropic
from pydantic_ai import Agent
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.providers.anthropic import AnthropicProvider

edit = {"type": "clear_tool_uses_20250919", "clear_at_least": {"type": "input_tokens", "value": 14_000}}
client = AsyncAnthropic(default_headers={"anthropic-beta": "context-management-2025-06-27"})
model = AnthropicModel("claude-opus-4-6", provider=AnthropicProvider(anthropic_client=client))
Agent(model, model_settings={"anthropic_context_management": {"edits": [edit]}}).run_sync("Hello")
