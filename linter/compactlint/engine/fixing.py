"""Applies the fixes of a linter's findings, and checks the result."""

import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

from msgspec.structs import replace

from compactlint.base.finding import Finding
from compactlint.base.outcome import Notice
from compactlint.base.paths import leaves
from compactlint.engine.linter import Linter, Result, source_of
from compactlint.fixes.change import Change
from compactlint.fixes.settle import Settled, settle
from compactlint.fixes.write import WriteError, write_change
from compactlint.workspace.disk import Disk


class Fixed(NamedTuple):
    result: Result
    disk: Disk  # with the files as they are now
    refused: Sequence[Notice]


def plan_fixes(linter: Linter, buffers: Collection[str], *, unsafe: bool) -> Settled:
    """Work out every change, in memory. Buffers are texts that are not saved by us, such as stdin."""

    def check(texts: dict[str, str]) -> Sequence[Finding]:
        changed = {path: text.encode(source.encoding) for path, text in texts.items() if (source := source_at(path))}
        return linter.check(changed).outcome.findings

    source_at = cache(partial(source_of, disk=linter.disk))
    return settle(
        check,
        source_at,
        lambda path: linter.project_of(path) is not None,
        unsafe=unsafe,
        read_bytes=linter.disk.read,
        obstacle=cache(lambda path: None if path in buffers else _obstacle_to_saving(path, linter)),
    )


def apply_fixes(linter: Linter, buffers: Collection[str], *, unsafe: bool) -> Fixed:
    """Write the changes. One to a buffer goes to the returned disk alone."""
    settled = plan_fixes(linter, buffers, unsafe=unsafe)
    saved = (change for change in settled.changes if change.source.path not in buffers)
    failures = [failure for change in saved if (failure := _write(change))]
    unwritten = {failure.path for failure in failures}
    now = {change.source.path: change.data for change in settled.changes if change.source.path not in unwritten}
    result = linter.check(now)
    summary = result.outcome.summary
    summary = replace(
        summary,
        fixed=tuple(finding for finding in settled.fixed if unwritten.isdisjoint(_changed_by(finding))),
        errors=(*summary.errors, *failures),
    )
    result = result._replace(outcome=replace(result.outcome, summary=summary))
    return Fixed(result, linter.disk.overlaid(now), settled.refused)


def _obstacle_to_saving(path: str, linter: Linter) -> str | None:
    if (project := linter.project_of(path)) is None:
        return None
    if path in linter.disk.overlays:
        return "the file has changes that are not staged"
    if leaves(path, project.root) or _has_hard_link_outside(path, project.linted):
        return "a link leads out of the project"
    return None


def _has_hard_link_outside(path: str, inside: Collection[str]) -> bool:
    with suppress(OSError):  # writing will name the cause
        status = os.stat(path)
        others = (other for other in inside if not os.path.islink(other))
        return status.st_nlink > 1 and status.st_nlink > sum(os.path.samestat(status, os.stat(one)) for one in others)
    return False


def _write(change: Change) -> Notice | None:
    try:
        write_change(change)
    except WriteError as error:
        return Notice(change.source.path, str(error))
    return None


def _changed_by(finding: Finding) -> list[str]:
    return [edit.location.path for edit in finding.fix.edits] if finding.fix else []
