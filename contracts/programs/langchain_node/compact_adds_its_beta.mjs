import { ChatAnthropic } from "@langchain/anthropic";

const model = new ChatAnthropic({
  model: "claude-opus-4-6",
  contextManagement: { edits: [{ type: "compact_20260112", trigger: { type: "input_tokens", value: 120_000 } }] },
});
await model.invoke("Hello");
