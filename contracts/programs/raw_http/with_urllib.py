import json
import os
from urllib.request import Request, urlopen

edit = {"type": "clear_tool_uses_20250919", "clear_at_least": {"type": "input_tokens", "value": 14_000}}
body = {
    "model": "claude-opus-4-6",
    "max_tokens": 256,
    "messages": [{"role": "user", "content": "Hello"}],
    "context_management": {"edits": [edit]},
}
request = Request(os.environ["ANTHROPIC_BASE_URL"] + "/v1/messages", json.dumps(body).encode(), {"x-api-key": "dummy"})
request.add_header("anthropic-beta", "context-management-2025-06-27")
urlopen(request).close()
