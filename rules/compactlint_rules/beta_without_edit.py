from collections.abc import Iterator

from compactlint.base.finding import Severity
from compactlint.base.rule import Fault, rule
from compactlint.model.request import Request
from compactlint.spec.features import Feature
from compactlint_rules._common import used_here


@rule("beta-without-edit", Severity.WARNING, applies=lambda request: request.betas.when_sent(Feature.COMPACT.beta))
def check(request: Request) -> Iterator[Fault]:
    """The compaction beta is sent, but nothing compacts.

    ## What it finds

    A fully known request that sends `compact-2026-01-12` when no connected code has a `compact_20260112` edit.

    ## Why it matters

    The beta only unlocks the edit. Without one the conversation grows until it fills the window.

    ## Bad

    ```python
    import anthropic

    client = anthropic.Anthropic()


    def turn(messages):
        return client.beta.messages.create(
            model="claude-opus-5-5",
            max_tokens=4096,
            messages=messages,
            betas=["compact-2026-01-12"],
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
    config = request.config
    if config.is_list or (config.is_set and config.get("edits").is_absent):
        return  # a malformed config is `invalid-config`'s to report
    for beta in request.idle_betas:
        yield Fault(
            beta.span or request.span,
            f"`{beta.value}` is sent, but there is no compaction edit, so nothing compacts.",
            help=f"Add a `{Feature.COMPACT.type}` edit, or remove the beta.",
            cost="A long conversation grows until it fills the window.",
            notes=tuple(used_here(source.field, beta.span) for source in request.betas.sources),
        )
