import { createBedrockAnthropic } from "@ai-sdk/amazon-bedrock/anthropic";
import { generateText } from "ai";

const bedrock = createBedrockAnthropic({ baseURL: process.env.AWS_ENDPOINT_URL });
const contextManagement = {
  edits: [{ type: "compact_20260112", trigger: { type: "input_tokens", value: 120_000 } }],
};
await generateText({
  model: bedrock("us.anthropic.claude-opus-4-6-v1"),
  prompt: "Hello",
  providerOptions: { anthropic: { contextManagement } },
});
