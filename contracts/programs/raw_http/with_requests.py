import json
import os

import requests

payload = {"model": "claude-sonnet-4-5", "max_tokens": 256, "messages": [{"role": "user", "content": "Hello"}]}
payload["context_management"] = {
    "edits": [{"type": "clear_tool_uses_20250919", "clear_at_least": {"type": "input_tokens", "value": 18_000}}]
}
response = requests.post(
    f"{os.environ['ANTHROPIC_BASE_URL']}/v1/messages",
    headers={"Content-Type": "application/json", "Anthropic-Beta": "context-management-2025-06-27"},
    data=json.dumps(payload),
    timeout=30,
)
response.raise_for_status()
