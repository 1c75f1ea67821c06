import litellm

litellm.completion(
    model="anthropic/claude-opus-4-6", messages=[{"role": "user", "content": "Hello"}], compaction={"type": "summarize"}
)
