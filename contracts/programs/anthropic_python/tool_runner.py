from anthropic import Anthropic, beta_tool


@beta_tool
def lookup(word: str) -> str:
    """Look up a word."""
    return word


runner = Anthropic().beta.messages.tool_runner(
    model="claude-opus-4-6",
    max_tokens=256,
    tools=[lookup],
    messages=[{"role": "user", "content": "Hello"}],
    betas=["context-management-2025-06-27"],
    context_management={
        "edits": [{"type": "clear_tool_uses_20250919", "clear_at_least": {"type": "input_tokens", "value": 16_000}}]
    },
)
runner.until_done()
