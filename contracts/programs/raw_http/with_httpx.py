import os

import httpx

headers = {
    "x-api-key": os.environ["ANTHROPIC_API_KEY"],
    "anthropic-version": "2023-06-01",
    "anthropic-beta": "compact-2026-01-12,context-management-2025-06-27",
}
body = {
    "model": "claude-opus-4-6",
    "max_tokens": 256,
    "messages": [{"role": "user", "content": "Hello"}],
    "context_management": {
        "edits": [
            {"type": "clear_tool_uses_20250919", "clear_at_least": {"type": "input_tokens", "value": 16_000}},
            {"type": "compact_20260112", "trigger": {"type": "input_tokens", "value": 100_000}},
        ]
    },
}
with httpx.Client(base_url=os.environ["ANTHROPIC_BASE_URL"], headers=headers) as client:
    client.post("/v1/messages", json=body).raise_for_status()
