"""How the API and the frameworks write a turn. A history is read without knowing which of them made it."""

ASSISTANT_ROLES = frozenset({"assistant", "ai"})
TURN_CLASSES = ("AIMessage",)  # whose first argument is the content
CONTENT_KEYS = ("content", "parts")
METADATA_KEYS = ("providerMetadata", "providerOptions")  # where the AI SDK marks a text part as a compaction block
PAUSE_REASONS = frozenset({"other", "length"})  # how the AI SDK and LiteLLM report a pause
BLOCK_TO_DATA = "to_dict"  # the Python SDK's method that leaves out what the API did not send
