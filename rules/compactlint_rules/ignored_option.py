from collections.abc import Iterator

from compactlint.base.finding import Severity
from compactlint.base.rule import Fault, Unchecked, rule
from compactlint.model.request import Request
from compactlint.spec.features import Feature


@rule(
    "ignored-option", Severity.ERROR, applies=lambda request: request.ignored or request.uses(*Feature), acceptance=True
)
def check(request: Request) -> Iterator[Fault | Unchecked]:
    """A framework drops the option without a word.

    ## What it finds

    snake_case keys in the Vercel AI SDK, and its Anthropic options on the Converse provider; `context_management` in
    LangChain for JavaScript and in pydantic-ai; a bare list of edits in LiteLLM, and clearing on its Converse route;
    and `context_management` on Agno's cloud classes. A rename is a safe fix.

    ## Why it matters

    The request succeeds without the option, so the context just keeps growing.

    ## Bad

    ```python
    from pydantic_ai import Agent

    CONTEXT = {"edits": [{"type": "compact_20260112"}]}
    agent = Agent("anthropic:claude-opus-5-5", model_settings={"context_management": CONTEXT})
    ```

    ## Good

    ```python
    from pydantic_ai import Agent

    CONTEXT = {"edits": [{"type": "compact_20260112"}]}
    agent = Agent("anthropic:claude-opus-5-5", model_settings={"anthropic_context_management": CONTEXT})
    ```
    """
    yield from request.call_gaps()
    for dropped in request.ignored:
        cost = "The request succeeds as if the option were not there."
        yield Fault(dropped.span, dropped.message, help=dropped.help, cost=cost, remedy=dropped.remedy)
