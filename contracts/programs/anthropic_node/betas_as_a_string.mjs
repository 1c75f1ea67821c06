import Anthropic from "@anthropic-ai/sdk";

await new Anthropic().beta.messages.create({
  betas: "compact-2026-01-12",
  context_management: { edits: [{ type: "compact_20260112", trigger: { type: "input_tokens", value: 150_000 } }] },
  max_tokens: 256,
  model: "claude-opus-4-6",
  messages: [{ role: "user", content: "Hello" }],
});
