from pydantic_ai import Agent
from pydantic_ai.models.anthropic import AnthropicCompaction

compaction = AnthropicCompaction(token_threshold=90_000, instructions="Summarise. Call no tools.")
Agent("anthropic:claude-opus-4-6", capabilities=[compaction]).run_sync("Hello")
