import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock";
import { generateText } from "ai";

const model = createAmazonBedrock({ baseURL: process.env.AWS_ENDPOINT_URL })("us.anthropic.claude-opus-4-6-v1");
const anthropic = { contextManagement: { edits: [{ type: "clear_tool_uses_20250919" }] } };
await generateText({ model, prompt: "Hello", providerOptions: { anthropic } });
