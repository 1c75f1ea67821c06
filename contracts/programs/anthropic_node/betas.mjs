import Anthropic from "@anthropic-ai/sdk";

await new Anthropic().beta.messages.create({
  model: "claude-opus-4-6",
  max_tokens: 1024,
  betas: ["compact-2026-01-12", "context-management-2025-06-27"],
  messages: [{ role: "user", content: "Hello" }],
  context_management: {
    edits: [
      { type: "clear_tool_uses_20250919", clear_at_least: { type: "input_tokens", value: 22_000 } },
      { type: "compact_20260112", trigger: { type: "input_tokens", value: 110_000 } },
    ],
  },
});
