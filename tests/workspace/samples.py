"""Small programs with one known fault each, or none."""

CLEARING = "missing-clear-at-least"
FAULTY_EDIT = '{"type": "clear_tool_uses_20250919"}'
SOUND_EDIT = '{"type": "clear_tool_uses_20250919", "clear_at_least": {"type": "input_tokens", "value": 25000}}'
FAULTY = f"EDIT = {FAULTY_EDIT}\n"
SOUND = f"EDIT = {SOUND_EDIT}\n"

WRONG_BETA = f"""\
import anthropic

client = anthropic.Anthropic()
client.beta.messages.create(
    model="claude-opus-4-6",
    max_tokens=1024,
    messages=[{{"role": "user", "content": "Hello"}}],
    betas=["context-management-2025-06-72"],
    context_management={{"edits": [{SOUND_EDIT}]}},
)
"""

# The trigger is fine for a large window and too high for this model's, and only `agent.py` mentions a feature.
SPREAD_OUT = {
    "limits.py": 'MODEL = "small-window"\nTRIGGER = 190_000\n',
    "agent.py": """\
import anthropic

from limits import MODEL, TRIGGER


def ask(messages):
    return anthropic.Anthropic().beta.messages.create(
        model=MODEL,
        max_tokens=1024,
        messages=messages,
        betas=["compact-2026-01-12"],
        context_management={
            "edits": [{"type": "compact_20260112", "trigger": {"type": "input_tokens", "value": TRIGGER}}]
        },
    )
""",
    "compactlint.toml": '[models.small-window]\nlike = "claude-opus-4-6"\ncontext-window = 200_000\n',
}
