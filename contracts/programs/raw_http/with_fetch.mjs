const betas = ["compact-2026-01-12", "context-management-2025-06-27"];
await fetch(`${process.env.ANTHROPIC_BASE_URL}/v1/messages`, {
  method: "POST",
  headers: { "content-type": "application/json", "anthropic-beta": betas.join(",") },
  body: JSON.stringify({
    model: "claude-opus-4-6",
    max_tokens: 256,
    messages: [{ role: "user", content: "Hello" }],
    context_management: {
      edits: [
        { type: "clear_tool_uses_20250919", clear_at_least: { type: "input_tokens", value: 20_000 } },
        { type: "compact_20260112", trigger: { type: "input_tokens", value: 120_000 } },
      ],
    },
  }),
});
