import { ChatAnthropic } from "@langchain/anthropic";

const invocationKwargs = { context_management: { edits: [{ type: "compact_20260112" }] } };
await new ChatAnthropic({ model: "claude-opus-4-6", invocationKwargs }).invoke("Hello");
