import json

import boto3

body = {
    "anthropic_version": "bedrock-2023-05-31",
    "anthropic_beta": ["compact-2026-01-12"],
    "max_tokens": 256,
    "messages": [{"role": "user", "content": "Hello"}],
    "context_management": {
        "edits": [{"type": "compact_20260112", "trigger": {"type": "input_tokens", "value": 110_000}}]
    },
}
boto3.client("bedrock-runtime").invoke_model(modelId="us.anthropic.claude-opus-4-6-v1", body=json.dumps(body))
