from collections.abc import Iterator

from compactlint.base.finding import Severity
from compactlint.base.rule import Fault, Note, Unchecked, rule
from compactlint.model.request import Request
from compactlint.spec.features import Feature, nearest
from compactlint_rules._common import listed, used_here

_MOST_SHOWN = 8


@rule(
    "unknown-excluded-tool",
    Severity.WARNING,
    applies=lambda request: any(
        edit.option("exclude_tools").may_be_set for edit in request.edits_of(Feature.CLEAR_TOOL_USES)
    ),
)
def check(request: Request) -> Iterator[Fault | Unchecked]:
    """`exclude_tools` names a tool that the request does not have.

    ## What it finds

    A name in `exclude_tools` that a fully known list of tools lacks. It is quiet when any tool is unknown or comes from
    MCP.

    ## Why it matters

    The name protects nothing, and the results that were meant to stay are cleared.

    ## Bad

    ```python
    import anthropic

    client = anthropic.Anthropic()
    CLEAR = {
        "type": "clear_tool_uses_20250919",
        "clear_at_least": {"type": "input_tokens", "value": 25_000},
        "exclude_tools": ["websearch"],
    }


    def turn(messages):
        return client.beta.messages.create(
            model="claude-opus-5-5",
            max_tokens=4096,
            messages=messages,
            tools=[{"type": "web_search_20250305", "name": "web_search"}],
            betas=["context-management-2025-06-27"],
            context_management={"edits": [CLEAR]},
        )
    ```

    ## Good

    ```python
    import anthropic

    client = anthropic.Anthropic()
    CLEAR = {
        "type": "clear_tool_uses_20250919",
        "clear_at_least": {"type": "input_tokens", "value": 25_000},
        "exclude_tools": ["web_search"],
    }


    def turn(messages):
        return client.beta.messages.create(
            model="claude-opus-5-5",
            max_tokens=4096,
            messages=messages,
            tools=[{"type": "web_search_20250305", "name": "web_search"}],
            betas=["context-management-2025-06-27"],
            context_management={"edits": [CLEAR]},
        )
    ```
    """
    tools = request.tools.names
    if not request.tools.is_complete:
        yield from request.call_gaps()
        yield Unchecked("not all of the request's tools are known", request.body.get("tools").span)
    if not request.tools.is_complete or not tools:
        return
    for edit in request.edits_of(Feature.CLEAR_TOOL_USES):
        yield from edit.gaps("exclude_tools")
        excluded = edit.option("exclude_tools")
        names = [name for element in excluded.elements() for name in element.constants()]
        for name in names:
            if isinstance(name.value, str) and name.value not in tools:
                yield Fault(
                    name.span or edit.span,
                    f"`{request.spelling.key('exclude_tools')}` names `{name.value}`, which is not one of the tools.",
                    help=_advice(name.value, tools),
                    cost="The results that it was meant to protect are cleared.",
                    notes=(
                        used_here(excluded, name.span),
                        Note(request.body.get("tools").span, "the tools are given here"),
                    ),
                )


def _advice(name: str, tools: frozenset[str]) -> str:
    if meant := nearest(name, tools):
        return f"Did you mean `{meant}`?"
    return f"The {'only tool is' if len(tools) == 1 else 'tools are'} {listed(sorted(tools), _MOST_SHOWN)}."
