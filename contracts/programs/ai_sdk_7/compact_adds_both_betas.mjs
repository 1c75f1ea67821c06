import { createAnthropic } from "@ai-sdk/anthropic";
import { streamText } from "ai";

const provider = createAnthropic({ apiKey: process.env.ANTHROPIC_API_KEY });
const contextManagement = {
  edits: [{ type: "compact_20260112", trigger: { type: "input_tokens", value: 140_000 } }],
};
const result = streamText({
  model: provider("claude-sonnet-4-6"),
  prompt: "Hello",
  providerOptions: { anthropic: { contextManagement } },
});
console.log(await result.text);
