import { anthropic } from "@ai-sdk/anthropic";
import { generateText } from "ai";

const options = { context_management: {
  edits: [{ type: "compact_20260112", trigger: { type: "input_tokens", value: 100_000 } }],
} };
await generateText({ model: anthropic("claude-opus-4-6"), prompt: "Hello", providerOptions: { anthropic: options } });
