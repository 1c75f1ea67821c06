import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock";
import { generateText } from "ai";

const bedrock = createAmazonBedrock({ baseURL: process.env.AWS_ENDPOINT_URL });
await generateText({
  prompt: "Hello",
  model: bedrock("us.anthropic.claude-opus-4-6-v1"),
  providerOptions: {
    bedrock: {
      anthropicBeta: ["context-management-2025-06-27"],
      additionalModelRequestFields: {
        context_management: {
          edits: [{ type: "clear_tool_uses_20250919", clear_at_least: { type: "input_tokens", value: 20_000 } }],
        },
      },
    },
  },
});
