import assert from "node:assert";
import Anthropic from "@anthropic-ai/sdk";

const client = new Anthropic({ defaultHeaders: { "anthropic-beta": "compact-2026-01-12" } });
const stream = client.beta.messages.stream({
  context_management: { edits: [{ type: "compact_20260112", trigger: { type: "input_tokens", value: 120_000 } }] },
  model: "claude-sonnet-4-6",
  messages: [{ role: "user", content: "Hello" }],
  max_tokens: 1024,
});
assert.equal((await stream.finalMessage()).content[0].type, "compaction");
