import { anthropic } from "@ai-sdk/anthropic";
import { generateText } from "ai";

const providerOptions = { anthropic: { compaction: { type: "summarize" } } };
await generateText({ model: anthropic("claude-opus-4-6"), prompt: "Hello", providerOptions });
