from litellm import Router

edit = {"type": "clear_tool_uses_20250919", "clear_at_least": {"type": "input_tokens", "value": 14_000}}
params = {"model": "anthropic/claude-opus-4-6", "context_management": {"edits": [edit]}}
Router(model_list=[{"model_name": "deep", "litellm_params": params}]).completion(
    "deep", [{"role": "user", "content": "Hello"}]
)
