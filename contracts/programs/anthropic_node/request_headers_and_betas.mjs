import Anthropic from "@anthropic-ai/sdk";

const params = {
  model: "claude-opus-4-6",
  messages: [{ role: "user", content: "Hello" }],
  max_tokens: 256,
  context_management: { edits: [{ type: "compact_20260112", trigger: { type: "input_tokens", value: 140_000 } }] },
};
await new Anthropic().beta.messages.create(
  { ...params, betas: ["compact-2026-01-12"] },
  { headers: { "anthropic-beta": "context-management-2025-06-27" } },
);
