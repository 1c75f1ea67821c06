import { ChatAnthropic } from "@langchain/anthropic";

await new ChatAnthropic({ model: "claude-opus-4-6" }).invoke("Hello", {
  contextManagement: { edits: [{ type: "compact_20260112", trigger: { type: "input_tokens", value: 110_000 } }] },
});
