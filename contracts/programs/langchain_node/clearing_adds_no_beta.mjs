import { ChatAnthropic } from "@langchain/anthropic";

const contextManagement = {
  edits: [{ type: "clear_tool_uses_20250919", clear_at_least: { type: "input_tokens", value: 16_000 } }],
};
await new ChatAnthropic({ model: "claude-sonnet-4-5", contextManagement }).invoke("Hello");
