from litellm import completion

config = {"edits": [{"type": "compact_20260112"}]}
completion(
    "anthropic/claude-opus-4-6",
    [{"role": "user", "content": "Hello"}],
    context_management=config,
    additional_drop_params=["context_management"],
)
