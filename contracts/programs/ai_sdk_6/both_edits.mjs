import { anthropic } from "@ai-sdk/anthropic";
import { generateText } from "ai";

const clearing = { type: "clear_tool_uses_20250919", clearAtLeast: { type: "input_tokens", value: 10000 } };
const compaction = { type: "compact_20260112", trigger: { type: "input_tokens", value: 140000 } };
await generateText({
  model: anthropic("claude-opus-4-6"),
  messages: [{ role: "user", content: "Hello" }],
  providerOptions: { anthropic: { contextManagement: { edits: [clearing, compaction] } } },
});
