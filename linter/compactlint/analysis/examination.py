"""What examining one file that mentions a feature yields. It is plain data, so it can be cached."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from compactlint.base.finding import Finding
from compactlint.base.outcome import Notice
from compactlint.base.source import Location
from compactlint.base.verdict import Status, Verdict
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
    keeps_block: bool
    counts_passes: bool
    unresolved: tuple[tuple[str, str], ...]  # each part that could not be resolved, and why
    paths: frozenset[str]  # the files that it was worked out from
    may_cache: bool = True
    verdicts: tuple[Verdict, ...] = ()  # one for each rule that was run, by name

    def joined(self, other: "RequestSummary") -> "RequestSummary":
        """The same request as two callers send it. One path that is clear excuses no other."""
        order = list(Status)
        verdicts = sorted((*other.verdicts, *self.verdicts), key=lambda verdict: -order.index(verdict.status))
        worst = {verdict.rule: verdict for verdict in verdicts}
        paths = self.paths | other.paths
        return replace(
            self,
            paths=paths,
            models=tuple(dict.fromkeys(self.models + other.models)),
            verdicts=tuple(worst[rule] for rule in sorted(worst)),
        )

    def status_of(self, rule: str) -> Status | None:
        return next((verdict.status for verdict in self.verdicts if verdict.rule == rule), None)

    @property
    def history(self) -> str:
        """What happens to the compaction block; empty when nothing compacts."""
        if self.status_of("compaction-block-misplaced") is Status.FAULT:
            return "the compaction block is misplaced"
        clear = "the compaction block is kept" if self.keeps_block else "no later turn needs the compaction block"
        return _described(self.status_of("compaction-block-dropped"), "the compaction block is dropped", clear)

    @property
    def usage(self) -> str:
        clear = "the compaction pass is counted" if self.counts_passes else "no bill is made of the token counts"
        return _described(self.status_of("usage-ignores-iterations"), "the compaction pass is left out", clear)


def _described(status: Status | None, fault: str, clear: str) -> str:
    return {Status.FAULT: fault, Status.CLEAR: clear, Status.UNCHECKED: "unchecked"}.get(
        status or Status.NOT_APPLICABLE, ""
    )


class Examination(Struct, frozen=True):
    findings: tuple[Finding, ...] = ()
    requests: tuple[RequestSummary, ...] = ()
    cut_short: tuple[Notice, ...] = ()
    unchecked: tuple[Finding, ...] = ()  # the unchecked verdicts, each with its reason as the message


def joined(requests: Iterable[RequestSummary]) -> list[RequestSummary]:
    """One for each call and set of edits, with the worst verdicts that any run gave it."""
    found: dict[object, RequestSummary] = {}
    for request in requests:
        key = request.location, request.edits
        found[key] = found[key].joined(request) if key in found else request
    return list(found.values())


def merged(*parts: Examination) -> Examination:
    return Examination(
        tuple(finding for part in parts for finding in part.findings),
        tuple(request for part in parts for request in part.requests),
        tuple(notice for part in parts for notice in part.cut_short),
        tuple(one for part in parts for one in part.unchecked),
    )
