from collections.abc import Iterator

from compactlint.base.finding import Severity
from compactlint.base.rule import Fault, Note, Unchecked, rule
from compactlint.interp.guards import any_of
from compactlint.model.handling import CarriedBlock
from compactlint.model.request import Request
from compactlint.spec.features import Feature
from compactlint_rules._common import COMPACTION, reply_gaps


@rule(
    "history-sent-without-compaction",
    Severity.ERROR,
    applies=lambda request: request.handling.carried or request.uses(*COMPACTION),
    acceptance=True,
    replaces=("beta-header-mismatch", "beta-without-edit"),
)
def check(request: Request) -> Iterator[Fault | Unchecked]:
    """A history that holds a compaction block is sent without what the block needs.

    ## What it finds

    Another call, token counting too, that sends such a history without the threshold edit and its beta or, for an
    on-demand block, without the on-demand beta. In a captured body, a threshold block without its edit. It is quiet for
    the other branch of the test that turns compaction on.

    ## Why it matters

    The API rejects the block. The call works until the first compaction, and fails from then on.

    ## Bad

    ```python
    import anthropic

    client = anthropic.Anthropic()


    def turn(messages):
        response = client.beta.messages.create(
            model="claude-opus-5-5",
            max_tokens=4096,
            messages=messages,
            betas=["compact-2026-01-12"],
            context_management={"edits": [{"type": "compact_20260112"}]},
        )
        messages.append({"role": "assistant", "content": response.content})
        return client.beta.messages.count_tokens(
            model="claude-opus-5-5",
            messages=messages,
        )
    ```

    ## Good

    ```python
    import anthropic

    client = anthropic.Anthropic()


    def turn(messages):
        response = client.beta.messages.create(
            model="claude-opus-5-5",
            max_tokens=4096,
            messages=messages,
            betas=["compact-2026-01-12"],
            context_management={"edits": [{"type": "compact_20260112"}]},
        )
        messages.append({"role": "assistant", "content": response.content})
        return client.beta.messages.count_tokens(
            model="claude-opus-5-5",
            messages=messages,
            betas=["compact-2026-01-12"],
            context_management={"edits": [{"type": "compact_20260112"}]},
        )
    ```
    """
    if request.uses(*COMPACTION):
        yield from reply_gaps(request, request.handling.history_gap)
    verb = "can hold" if request.is_sent else "hold"
    for block in request.handling.carried:
        if needs := list(_unmet_needs(request, block)):
            yield Fault(
                request.span if request.is_sent else block.span,
                f"These messages {verb} a compaction block, but go without {' or '.join(needs)}.",
                help=f"Send {' and '.join(needs)} with every request that shares the history.",
                cost="From the first compaction on, the API rejects this request.",
                notes=(
                    Note(request.body.get("messages").span, "the history is sent here"),
                    Note(block.span, "the block comes from this request"),
                ),
            )
            return


def _unmet_needs(request: Request, block: CarriedBlock) -> Iterator[str]:
    feature = block.feature
    unresolved = any_of(edit.when for edit in request.edits if edit.feature is None)
    if feature is Feature.COMPACT and not (block.when & (request.uses(feature) | unresolved)).can_hold():
        yield f"the `{feature.type}` edit"
    # A bad beta that the compacting call shares is reported there.
    if not block.origin_lacks_beta and not (block.when & request.betas.may_send(feature.beta)).can_hold():
        yield f"the beta `{feature.beta}`"
