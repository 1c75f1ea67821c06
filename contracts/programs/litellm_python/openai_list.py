import asyncio

from litellm import acompletion

asyncio.run(
    acompletion(
        model="anthropic/claude-opus-4-6",
        messages=[{"role": "user", "content": "Hello"}],
        context_management=[{"type": "compaction", "compact_threshold": 110_000}],
    )
)
