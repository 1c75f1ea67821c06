import Anthropic from "@anthropic-ai/sdk";

const client = new Anthropic({ defaultHeaders: { "anthropic-beta": "compact-2026-01-12" } });
await client.beta.messages.create({
  betas: ["context-management-2025-06-27"],
  context_management: {
    edits: [{ type: "clear_tool_uses_20250919", clear_at_least: { type: "input_tokens", value: 12_000 } }],
  },
  model: "claude-opus-4-6",
  messages: [{ role: "user", content: "Hello" }],
  max_tokens: 256,
});
