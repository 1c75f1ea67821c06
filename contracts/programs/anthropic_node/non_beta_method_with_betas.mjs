import Anthropic from "@anthropic-ai/sdk";

await new Anthropic().messages.create({
  model: "claude-sonnet-4-5",
  betas: ["context-management-2025-06-27"],
  max_tokens: 256,
  context_management: {
    edits: [{ type: "clear_tool_uses_20250919", clear_at_least: { type: "input_tokens", value: 20_000 } }],
  },
  messages: [{ role: "user", content: "Hello" }],
});
