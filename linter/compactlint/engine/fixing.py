"""Applies the fixes of a linter's findings, and checks the result."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from msgspec.structs import replace

from compactlint.engine.linter import Linter, Result, source_of
from compactlint.findings.finding import Finding
from compactlint.findings.outcome import Notice
from compactlint.fixes.change import Change
from compactlint.fixes.settle import Settled, settle
from compactlint.fixes.write import WriteError, write_change
from compactlint.project.reading import read_bytes


class Fixed(NamedTuple):
    result: Result
    overlays: dict[str, bytes]  # the files as they are now
    refused: Sequence[Notice]


def plan_fixes(linter: Linter, overlays: Mapping[str, bytes], *, unsafe: bool) -> Settled:
    """Work out every change, in memory."""

    def check(texts: dict[str, str]) -> Sequence[Finding]:
        changed = {path: text.encode(source.encoding) for path, text in texts.items() if (source := source_at(path))}
        return linter.check({**overlays, **changed}).outcome.findings

    source_at = cache(partial(source_of, overlays=overlays))
    return settle(
        check,
        source_at,
        linter.is_reported,
        unsafe=unsafe,
        read_bytes=lambda path: overlays.get(path) or read_bytes(path),
    )


def apply_fixes(linter: Linter, overlays: Mapping[str, bytes], *, unsafe: bool) -> Fixed:
    """Write the changes. One to an overlay goes to the returned overlays alone."""
    settled = plan_fixes(linter, overlays, unsafe=unsafe)
    failures = [failure for change in settled.changes if (failure := _write(change, overlays))]
    unwritten = {failure.path for failure in failures}
    now = {**overlays, **{c.source.path: c.data for c in settled.changes if c.source.path not in unwritten}}
    result = linter.check(now)
    summary = result.outcome.summary
    summary = replace(
        summary,
        fixed=tuple(finding for finding in settled.fixed if unwritten.isdisjoint(_changed_by(finding))),
        errors=(*summary.errors, *failures),
    )
    return Fixed(result._replace(outcome=replace(result.outcome, summary=summary)), now, settled.refused)


def _write(change: Change, overlays: Mapping[str, bytes]) -> Notice | None:
    try:
        if change.source.path not in overlays:
            write_change(change)
    except WriteError as error:
        return Notice(change.source.path, str(error))
    return None


def _changed_by(finding: Finding) -> list[str]:
    return [edit.location.path for edit in finding.fix.edits] if finding.fix else []
