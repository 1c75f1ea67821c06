import { ChatAnthropic } from "@langchain/anthropic";

const context_management = {
  edits: [{ type: "compact_20260112", trigger: { type: "input_tokens", value: 100_000 } }],
};
await new ChatAnthropic({ model: "claude-opus-4-6", context_management }).invoke("Hello");
