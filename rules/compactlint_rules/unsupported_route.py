from collections.abc import Iterator

from compactlint.base.finding import Severity
from compactlint.base.rule import Fault, Note, Unchecked, rule
from compactlint.model.request import Request
from compactlint.spec.features import Feature


@rule(
    "unsupported-route",
    Severity.ERROR,
    applies=lambda request: request.unsupported or request.uses(*Feature),
    acceptance=True,
    replaces=("beta-header-mismatch",),
)
def check(request: Request) -> Iterator[Fault | Unchecked]:
    """The call cannot carry the feature.

    ## What it finds

    A non-beta SDK method that is given `context_management` or `compaction`; LangChain for Python without `betas`,
    which calls that method; and compaction through Bedrock's Converse API. `extra_body`, and TypeScript's non-beta
    method with the header set, are valid routes. The fix (unsafe) switches to the beta method. Its replies are of other
    classes, so it is not offered in a project that names the non-beta types.

    ## Why it matters

    Python raises a `TypeError`, TypeScript sends no beta header, and Converse has no block to carry a summary.

    ## Bad

    ```python
    import anthropic

    client = anthropic.Anthropic()


    def turn(messages):
        return client.messages.create(
            model="claude-opus-5-5",
            max_tokens=4096,
            messages=messages,
            betas=["compact-2026-01-12"],
            context_management={"edits": [{"type": "compact_20260112"}]},
        )
    ```

    ## Good

    ```python
    import anthropic

    client = anthropic.Anthropic()


    def turn(messages):
        return client.beta.messages.create(
            model="claude-opus-5-5",
            max_tokens=4096,
            messages=messages,
            betas=["compact-2026-01-12"],
            context_management={"edits": [{"type": "compact_20260112"}]},
        )
    ```
    """
    yield from filter(None, (*request.call_gaps(), request.doubtful_route))
    if obstacle := request.unsupported:
        config = request.config if request.config.is_set else request.body.get("compaction")
        yield Fault(
            obstacle.span,
            obstacle.message,
            help=obstacle.help,
            cost="The request fails.",
            notes=(
                *(Note(edit.span, "this edit does not arrive") for edit in request.edits),
                Note(config.span, "the feature is turned on here"),
                Note(request.span, "the request is sent here"),
            ),
            remedy=obstacle.remedy,
        )
