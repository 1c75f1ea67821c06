import { ChatAnthropic } from "@langchain/anthropic";

const model = new ChatAnthropic({
  betas: ["context-management-2025-06-27"],
  contextManagement: {
    edits: [{ type: "clear_tool_uses_20250919", clear_at_least: { type: "input_tokens", value: 20_000 } }],
  },
  model: "claude-opus-4-6",
});
await model.invoke("Hello", { betas: ["compact-2026-01-12"] });
