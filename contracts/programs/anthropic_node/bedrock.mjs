import { AnthropicBedrock } from "@anthropic-ai/bedrock-sdk";

await new AnthropicBedrock().beta.messages.create({
  model: "us.anthropic.claude-opus-4-6-v1",
  max_tokens: 256,
  messages: [{ role: "user", content: "Hello" }],
  betas: ["compact-2026-01-12"],
  context_management: { edits: [{ type: "compact_20260112", trigger: { type: "input_tokens", value: 140_000 } }] },
});
