"""The Vercel AI SDK, versions 6 and 7, with its Anthropic, Vertex and Bedrock providers."""

from compactlint.clients.ai_sdk.calls import LIBRARIES, adapt
from compactlint.clients.ai_sdk.options import SPELLING, WIRE_KEYS, translate

__all__ = ["LIBRARIES", "SPELLING", "WIRE_KEYS", "adapt", "translate"]
