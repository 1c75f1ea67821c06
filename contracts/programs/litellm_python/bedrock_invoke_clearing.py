from litellm import completion

config = {"edits": [{"type": "clear_tool_uses_20250919", "clear_at_least": {"type": "input_tokens", "value": 22_000}}]}
completion(
    "bedrock/invoke/us.anthropic.claude-opus-4-6-v1", [{"role": "user", "content": "Hello"}], context_management=config
)
