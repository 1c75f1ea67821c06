from collections.abc import Iterator

from compactlint.base.finding import Confidence, Severity
from compactlint.base.intents import Intent, JoinText, ReadVariable, Remedy
from compactlint.base.rule import Fault, Note, Unchecked, rule
from compactlint.model.handling import Loss, LossKind
from compactlint.model.request import Request
from compactlint.spec.features import Feature
from compactlint.spec.prices import dollars, summary_cost
from compactlint_rules._common import COMPACTION, compaction_notes, reply_gaps, using

_WORDING = {
    LossKind.TEXT: (
        "Only the reply's text goes back into the history, so the compaction block is lost.",
        "Put {whole} into the history, and take the text only for display.",
    ),
    LossKind.FILTER: (
        "This condition keeps the compaction block out of the history.",
        "Let `compaction` blocks through unchanged, or keep {whole}.",
    ),
    LossKind.UNFILLED: (
        "The compaction block goes back into the history without its summary.",
        "Send the block back with its `content`, which in a stream arrives in a `compaction_delta`.",
    ),
    LossKind.UNSIGNED: (
        "The on-demand compaction block is rebuilt without its `signature`.",
        "Send the block back as it arrived, with every field.",
    ),
}


@rule("compaction-block-dropped", Severity.ERROR, applies=using(*COMPACTION))
def check(request: Request) -> Iterator[Fault | Unchecked]:
    """The assistant's turn goes back into the history without its compaction block.

    ## What it finds

    With threshold compaction on, a turn that is rebuilt from the reply's text; a filter, serializer or store that does
    not let the block through; a stream accumulator that loses the block or its `compaction_delta`; and a block that is
    rebuilt without its `content` or, after on-demand compaction, its `signature`.

    It is quiet where compaction is off, where the text is only shown, and where the application stores the summary and
    trims the history itself. When the trail ends at a store or an interface, the finding is inferred, and a warning.
    The fix (unsafe) appends the whole content, where a variable of the same function holds the reply or its stream.

    ## Why it matters

    The block is the only record that compaction took place. Without it the next request is over the trigger again, so
    every later turn pays to summarise the whole conversation. Nothing fails, and short tests never reach the trigger.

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
        text = "".join(block.text for block in response.content if block.type == "text")
        messages.append({"role": "assistant", "content": text})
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
    ```
    """
    yield from reply_gaps(request, request.handling.history_gap)
    for loss in request.handling.losses:
        message, advice = _WORDING[loss.kind]
        yield Fault(
            loss.span,
            message,
            help=advice.format(whole=loss.cure.label if loss.cure else request.spelling.whole_reply),
            cost=_cost(request),
            notes=(
                *compaction_notes(*request.edits_of(*COMPACTION)),
                Note(loss.write, "the turn goes back without the block here", is_at_fault=True),
                Note(request.body.get("messages").key or request.span, "the history is sent here"),
            ),
            remedy=_remedy(request, loss),
            confidence=Confidence.HIGH if loss.is_traced else Confidence.MEDIUM,
        )


def _cost(request: Request) -> str:
    if not request.uses(Feature.COMPACT):
        return "The API rejects the block, so the next request fails."
    triggers = [count.value for edit in request.edits_of(Feature.COMPACT) for count in edit.counts("trigger")]
    for _, model in request.models(request.uses(Feature.COMPACT)).listed:
        if triggers and (usd := summary_cost(model, triggers[0])):
            return (
                f"Past {triggers[0]:,} tokens, every turn pays for a new summary: about {dollars(usd)} on {model.id}."
            )
    return "Past the trigger, every turn pays for a new summary."


def _remedy(request: Request, loss: Loss) -> Remedy | None:
    if (cure := loss.cure) is None or loss.kind is not LossKind.TEXT:
        return None
    intents: list[Intent] = [ReadVariable(cure.target, cure.reply, cure.steps, cure.role, cure.to_data)]
    if loss.span in request.handling.first_block_reads:
        intents.append(JoinText(loss.span))  # or the read would fail on the turn that compacts
    return Remedy("Append the whole content", tuple(intents))
