import Anthropic from "@anthropic-ai/sdk";

const count = await new Anthropic().beta.messages.countTokens({
  model: "claude-sonnet-4-5",
  messages: [{ role: "user", content: "Hello" }],
  betas: ["context-management-2025-06-27"],
  context_management: {
    edits: [{ type: "clear_tool_uses_20250919", clear_at_least: { type: "input_tokens", value: 22_000 } }],
  },
});
console.log(count.input_tokens);
