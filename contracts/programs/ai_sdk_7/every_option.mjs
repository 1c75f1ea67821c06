import { anthropic } from "@ai-sdk/anthropic";
import { generateText } from "ai";

const edits = [
  { type: "clear_thinking_20251015", keep: "all" },
  {
    type: "clear_tool_uses_20250919",
    keep: { type: "tool_uses", value: 4 },
    clearAtLeast: { type: "input_tokens", value: 20_000 },
    clearToolInputs: true,
    excludeTools: ["search"],
  },
  { type: "compact_20260112", pauseAfterCompaction: true, instructions: "Summarise. Call no tools." },
];
await generateText({
  model: anthropic("claude-opus-4-6"),
  prompt: "Hello",
  providerOptions: { anthropic: { thinking: { type: "adaptive" }, contextManagement: { edits } } },
});
