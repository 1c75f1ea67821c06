import { ChatAnthropic } from "@langchain/anthropic";

const model = new ChatAnthropic({
  clientOptions: { defaultHeaders: { "anthropic-beta": "context-management-2025-06-27" } },
  contextManagement: { edits: [{ type: "compact_20260112" }] },
  model: "claude-opus-4-6",
});
await model.invoke("Hello");
