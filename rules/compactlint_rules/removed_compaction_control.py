from collections.abc import Iterator

from compactlint.base.finding import Severity
from compactlint.base.rule import Fault, rule
from compactlint.model.request import Request
from compactlint.spec.features import Feature


@rule("removed-compaction-control", Severity.WARNING, applies=lambda request: request.is_runner)
def check(request: Request) -> Iterator[Fault]:
    """The tool runner is given the removed `compaction_control`.

    ## What it finds

    `compaction_control` or `compactionControl` in the options of the SDK's tool runner.

    ## Why it matters

    The option was removed in version 1.0.0 of the Python SDK, which raises a `TypeError`, and in 0.129.0 of the
    TypeScript SDK, which passes it on to the API.

    ## Bad

    ```python
    import anthropic

    client = anthropic.Anthropic()


    def turn(messages, tools):
        return client.beta.messages.tool_runner(
            model="claude-opus-5-5",
            max_tokens=4096,
            messages=messages,
            tools=tools,
            compaction_control={"enabled": True},
        )
    ```

    ## Good

    ```python
    import anthropic

    client = anthropic.Anthropic()


    def turn(messages, tools):
        return client.beta.messages.tool_runner(
            model="claude-opus-5-5",
            max_tokens=4096,
            messages=messages,
            tools=tools,
            betas=["compact-2026-01-12"],
            context_management={"edits": [{"type": "compact_20260112"}]},
        )
    ```
    """
    if not request.is_runner:
        return
    compact = Feature.COMPACT
    for name in ("compaction_control", "compactionControl"):
        if (option := request.body.get(name)).is_given:
            yield Fault(
                option.span or request.span,
                f"`{name}` has been removed from the SDK.",
                help=f"Use a `{compact.type}` edit in `context_management`, with the beta `{compact.beta}`.",
                cost="With a current SDK the call fails.",
            )
