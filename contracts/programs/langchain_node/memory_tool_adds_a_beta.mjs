import { ChatAnthropic } from "@langchain/anthropic";

const contextManagement = { edits: [{ type: "clear_tool_uses_20250919" }] };
const model = new ChatAnthropic({ model: "claude-sonnet-4-5", contextManagement });
await model.bindTools([{ type: "memory_20250818", name: "memory" }]).invoke("Hello");
