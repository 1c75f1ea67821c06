import boto3

client = boto3.client("bedrock-runtime")
client.converse(
    modelId="us.anthropic.claude-opus-4-6-v1",
    messages=[{"role": "user", "content": [{"text": "Hello"}]}],
    additionalModelRequestFields={
        "anthropic_beta": ["context-management-2025-06-27"],
        "context_management": {
            "edits": [{"type": "clear_tool_uses_20250919", "clear_at_least": {"type": "input_tokens", "value": 20_000}}]
        },
    },
)
