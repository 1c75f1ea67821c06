"""LangChain for Python and for JavaScript, with its Bedrock models."""

from compactlint.clients.langchain.calls import LIBRARIES, adapt

__all__ = ["LIBRARIES", "adapt"]
