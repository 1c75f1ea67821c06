from pydantic_ai import Agent

settings = {
    "context_management": {
        "edits": [{"type": "compact_20260112", "trigger": {"type": "input_tokens", "value": 120_000}}]
    }
}
Agent("anthropic:claude-opus-4-6", model_settings=settings).run_sync("Hello")
