import Anthropic from "@anthropic-ai/sdk";

await new Anthropic().beta.messages.toolRunner({
  model: "claude-opus-4-6",
  tools: [],
  messages: [{ role: "user", content: "Hello" }],
  context_management: { edits: [{ type: "compact_20260112", trigger: { type: "input_tokens", value: 130_000 } }] },
  betas: ["compact-2026-01-12"],
  max_tokens: 256,
});
