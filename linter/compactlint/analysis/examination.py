"""What examining one file that mentions a feature yields. It is plain data, so it can be cached."""

from msgspec import Struct

from compactlint.base.finding import Finding
from compactlint.base.outcome import Notice
from compactlint.base.source import Location
from compactlint.base.verdict import Verdict
from compactlint.syntax.ir import Scalar


class OptionSummary(Struct, frozen=True):
    name: str  # in wire spelling
    values: tuple[Scalar, ...]  # the known ones: a count for `trigger`, `keep` and `clear_at_least`
    unit: str = ""  # `input_tokens`, `tool_uses` or `thinking_turns`, for a count
    is_default: bool = False
    may_be_unknown: bool = False


class EditSummary(Struct, frozen=True):
    type: str  # an edit type, or `summarize` for on-demand compaction
    location: Location
    is_conditional: bool
    options: tuple[OptionSummary, ...]


class RequestSummary(Struct, frozen=True):
    location: Location
    client: str
    models: tuple[str, ...]
    betas: tuple[str, ...]
    edits: tuple[EditSummary, ...]
    history: str  # what happens to the compaction block; empty when nothing compacts
    usage: str  # whether the compaction pass is counted; empty when nothing compacts
    unresolved: tuple[tuple[str, str], ...]  # each part that could not be resolved, and why
    paths: frozenset[str]  # the files that it was worked out from
    may_cache: bool = True
    verdicts: tuple[Verdict, ...] = ()  # one for each rule that was run, by name


class Examination(Struct, frozen=True):
    findings: tuple[Finding, ...] = ()
    requests: tuple[RequestSummary, ...] = ()
    cut_short: tuple[Notice, ...] = ()
    unchecked: tuple[Finding, ...] = ()  # the unchecked verdicts, each with its reason as the message


def merged(*parts: Examination) -> Examination:
    return Examination(
        tuple(finding for part in parts for finding in part.findings),
        tuple(request for part in parts for request in part.requests),
        tuple(notice for part in parts for notice in part.cut_short),
        tuple(one for part in parts for one in part.unchecked),
    )
