import { anthropic } from "@ai-sdk/anthropic";
import { generateText } from "ai";

const contextManagement = {
  edits: [{ type: "clear_tool_uses_20250919", clear_at_least: { type: "input_tokens", value: 12_000 } }],
};
await generateText({
  model: anthropic("claude-sonnet-4-5"),
  providerOptions: { anthropic: { contextManagement } },
  prompt: "Hello",
});
