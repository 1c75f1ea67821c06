import { AnthropicBedrock } from "@anthropic-ai/bedrock-sdk";

await new AnthropicBedrock().beta.messages.create({
  anthropic_beta: ["context-management-2025-06-27"],
  betas: ["compact-2026-01-12"],
  context_management: {
    edits: [
      { type: "clear_tool_uses_20250919", clear_at_least: { type: "input_tokens", value: 14_000 } },
      { type: "compact_20260112", trigger: { type: "input_tokens", value: 150_000 } },
    ],
  },
  messages: [{ role: "user", content: "Hello" }],
  model: "us.anthropic.claude-opus-4-6-v1",
  max_tokens: 256,
});
