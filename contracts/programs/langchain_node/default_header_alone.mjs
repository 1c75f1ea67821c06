import { ChatAnthropic } from "@langchain/anthropic";

const edit = { type: "clear_tool_uses_20250919", clear_at_least: { type: "input_tokens", value: 14_000 } };
const model = new ChatAnthropic({
  clientOptions: { defaultHeaders: { "anthropic-beta": "context-management-2025-06-27" } },
  contextManagement: { edits: [edit] },
  model: "claude-opus-4-6",
});
await model.invoke("Hello");
