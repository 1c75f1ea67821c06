import { anthropic } from "@ai-sdk/anthropic";
import { generateText } from "ai";

await generateText({
  model: anthropic("claude-opus-4-6"),
  prompt: "Hello",
  providerOptions: { anthropic: { compaction: { type: "summarize" } } },
});
