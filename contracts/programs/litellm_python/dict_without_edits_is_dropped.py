import litellm

edit = {"type": "clear_tool_uses_20250919"}
litellm.completion(
    model="anthropic/claude-sonnet-4-5", messages=[{"role": "user", "content": "Hello"}], context_management=edit
)
