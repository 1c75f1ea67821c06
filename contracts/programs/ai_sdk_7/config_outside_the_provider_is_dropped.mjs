import { createAnthropic } from "@ai-sdk/anthropic";
import { generateText } from "ai";

const anthropic = createAnthropic({ baseURL: `${process.env.ANTHROPIC_BASE_URL}/v1` });
await generateText({
  model: anthropic("claude-opus-4-6"),
  prompt: "Hello",
  providerOptions: { contextManagement: { edits: [{ type: "compact_20260112" }] } },
});
