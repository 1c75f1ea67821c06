from langchain_aws import ChatBedrock

model = ChatBedrock(
    model="us.anthropic.claude-opus-4-6-v1",
    model_kwargs={
        "anthropic_beta": ["compact-2026-01-12"],
        "context_management": {
            "edits": [{"type": "compact_20260112", "trigger": {"type": "input_tokens", "value": 110_000}}]
        },
    },
)
model.invoke("Hello")
