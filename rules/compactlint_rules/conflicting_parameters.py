from collections.abc import Iterator

from compactlint.analysis.guards import Guard, any_of
from compactlint.api.features import Feature
from compactlint.api.fields import Field
from compactlint.api.request import Request
from compactlint.findings.finding import Severity
from compactlint.findings.rule import Fault, Note, rule


@rule("conflicting-parameters", Severity.ERROR, acceptance=True)
def check(request: Request) -> Iterator[Fault]:
    """The request combines parameters that exclude each other.

    ## What it finds

    On-demand compaction beside `context_management`, stop sequences, an output format or a forced tool; and a message
    thread beside compaction or any edit other than a keep-all thinking edit. The tool runner sorts these out by itself.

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
    if request.is_runner or request.only_counts:
        return
    body = request.body
    for edit in request.on_demand:
        for name, field, when in _excluded_by_compaction(body):
            if when & edit.when:
                yield Fault(
                    field.span or edit.span,
                    f"On-demand compaction cannot go with `{request.spelling.key(name)}`.",
                    help="Leave it out of the request that compacts.",
                    cost="The API rejects the request.",
                    notes=(Note(edit.span, "compaction is asked for here"),),
                )
    thread = body.get("thread")
    for edit in request.edits_of(*Feature):
        keep = edit.option("keep")
        is_allowed = (
            edit.feature is Feature.CLEAR_THINKING
            and keep.equals("all") | keep.get("type").equals("all") | keep.is_unknown
        )
        if edit.feature and thread.is_set & edit.when and not is_allowed:
            yield Fault(
                thread.span or edit.span,
                f"A message thread cannot go with {edit.feature.label}.",
                help="Send the history yourself, or leave the edit out.",
                cost="The API rejects the request.",
                notes=(Note(edit.span, "the edit is here"),),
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
