import asyncio

from anthropic import AsyncAnthropic

EDIT = {"type": "compact_20260112", "pause_after_compaction": True, "instructions": "Summarise. Call no tools."}


async def main():
    async with AsyncAnthropic().beta.messages.stream(
        model="claude-opus-4-6",
        max_tokens=512,
        messages=[{"role": "user", "content": "Hello"}],
        betas=["compact-2026-01-12"],
        context_management={"edits": [EDIT]},
    ) as stream:
        message = await stream.get_final_message()
    assert message.content[0].content


asyncio.run(main())
