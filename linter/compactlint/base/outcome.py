"""What one run produced."""

from msgspec import Struct

from compactlint.base.finding import Finding


class Notice(Struct, frozen=True):
    """Something that happened to a file and is no finding."""

    path: str
    message: str


class Summary(Struct, frozen=True):
    files: int = 0
    requests: int = 0
    partly_checked: int = 0  # requests with a part that could not be resolved
    unchecked: tuple[Finding, ...] = ()
    skipped: tuple[Notice, ...] = ()  # files that mention a feature and were left out
    cut_short: tuple[Notice, ...] = ()  # analyses that reached a limit
    errors: tuple[Notice, ...] = ()  # jobs that could not be done; the run exits 2
    suppressed: int = 0
    baselined: int = 0
    untouched: int = 0  # findings that a commit neither brings about nor touches
    stale_baseline: tuple[Notice, ...] = ()
    fixed: tuple[Finding, ...] = ()


class Outcome(Struct, frozen=True):
    findings: tuple[Finding, ...]
    summary: Summary

    @property
    def annotations(self) -> tuple[Finding, ...]:
        """What a CI service shows: the findings, and whatever else fails the run."""
        return (*self.findings, *(one for one in self.summary.unchecked if one.fails_strict))
