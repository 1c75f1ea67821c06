import { anthropic } from "@ai-sdk/anthropic";
import { generateText } from "ai";

const edits = [{ type: "compact_20260112", pause_after_compaction: true }];
const providerOptions = { anthropic: { contextManagement: { edits } } };
await generateText({ providerOptions, model: anthropic("claude-sonnet-4-6"), prompt: "Hello" });
