from langchain_aws import ChatBedrockConverse

fields = {
    "anthropic_beta": ["context-management-2025-06-27"],
    "context_management": {
        "edits": [{"type": "clear_tool_uses_20250919", "clear_at_least": {"type": "input_tokens", "value": 10_000}}]
    },
}
ChatBedrockConverse(model="us.anthropic.claude-opus-4-6-v1", additional_model_request_fields=fields).invoke("Hello")
