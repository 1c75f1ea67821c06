import asyncio

import litellm

edit = {"type": "clear_tool_uses_20250919", "clear_at_least": {"type": "input_tokens", "value": 14_000}}
config = {"edits": [edit, {"type": "compact_20260112"}]}
asyncio.run(
    litellm.anthropic.messages.acreate(
        model="anthropic/claude-opus-4-6",
        max_tokens=256,
        messages=[{"role": "user", "content": "Hello"}],
        context_management=config,
    )
)
