from collections.abc import Iterator

from compactlint.base.finding import Severity
from compactlint.base.rule import Fault, Note, Unchecked, rule
from compactlint.interp.guards import Guard, any_of
from compactlint.model.fields import Field
from compactlint.model.request import Edit, Request
from compactlint.spec.features import Feature
from compactlint_rules._common import REJECTED, compaction_notes, using


@rule("conflicting-parameters", Severity.ERROR, applies=using(*Feature), acceptance=True)
def check(request: Request) -> Iterator[Fault | Unchecked]:
    """The request combines parameters that exclude each other.

    ## What it finds

    On-demand compaction beside `context_management`, stop sequences, an output format or a forced tool; and a message
    thread beside compaction or any edit other than a keep-all thinking edit. The tool runner sorts these out by itself,
    and so does a call that is tried again without its thread when it fails.

    ## Why it matters

    The API rejects the request. Parameters that every call shares are the usual cause.

    ## Bad

    ```python
    import anthropic

    client = anthropic.Anthropic()


    def turn(messages):
        return client.beta.messages.create(
            model="claude-opus-5-5",
            max_tokens=4096,
            messages=messages,
            betas=["compact-2026-09-04"],
            stop_sequences=["</answer>"],
            compaction={"type": "summarize"},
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
            betas=["compact-2026-09-04"],
            compaction={"type": "summarize"},
        )
    ```
    """
    if request.on_demand:
        yield from request.call_gaps()
    if not request.is_runner and not request.never_grows:
        yield from _beside_on_demand(request)
        yield from _beside_thread(request)


def _beside_on_demand(request: Request) -> Iterator[Fault]:
    for edit in request.on_demand:
        for name, field, when in _excluded_by_compaction(request.body):
            if (when & edit.when).can_hold():
                yield Fault(
                    field.span or edit.span,
                    f"On-demand compaction cannot go with `{request.spelling.key(name)}`.",
                    help="Leave it out of the request that compacts.",
                    cost=REJECTED,
                    notes=compaction_notes(edit),
                )


def _excluded_by_compaction(body: Field) -> Iterator[tuple[str, Field, Guard]]:
    stops, choice = body.get("stop_sequences"), body.get("tool_choice")
    yield "stop_sequences", stops, any_of(stop.when for stop in stops.under(stops.is_list).elements() if stop.is_set)
    yield "tool_choice", choice, choice.get("type").equals("any", "tool")
    for name, field in (
        ("context_management", body.get("context_management")),
        ("output_format", body.get("output_format")),
        ("output_config.format", body.get("output_config").get("format")),
    ):
        yield name, field, field.is_given


def _beside_thread(request: Request) -> Iterator[Fault | Unchecked]:
    thread = request.body.get("thread")
    if not thread.is_set or any(map(_is_unthreaded_retry, request.repeats)):
        return
    if request.unsearched:  # the retry may be there
        yield request.unsearched
        return
    for edit in request.edits_of(*Feature):
        if edit.feature and (thread.is_set & edit.when).can_hold() and not _may_keep_all_thinking(edit):
            yield Fault(
                thread.span or edit.span,
                f"A message thread cannot go with {edit.feature.label}.",
                help="Send the history yourself, or leave the edit out.",
                cost=REJECTED,
                notes=(Note(edit.span, "the edit is here"),),
            )


def _is_unthreaded_retry(request: Request) -> bool:
    return not request.when.ordinarily().can_hold() and request.body.get("thread").is_absent


def _may_keep_all_thinking(edit: Edit) -> bool:
    keep = edit.option("keep")
    may_be_all = keep.equals("all") | keep.get("type").equals("all") | keep.is_unknown
    return edit.feature is Feature.CLEAR_THINKING and bool(may_be_all)
