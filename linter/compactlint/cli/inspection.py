"""`compactlint inspect`."""

from typing import Any, Literal

import click

from compactlint.base.outcome import Notice
from compactlint.cli import EXIT_ERROR
from compactlint.cli.options import target_options
from compactlint.cli.target import Target
from compactlint.cli.terminal import output, report_notices
from compactlint.workspace.configuration import Overrides


@click.command()
@click.option("--format", "format_name", type=click.Choice(["full", "json"]), default="full", help="How to report.")
@target_options
def inspect(format_name: Literal["full", "json"], **options: Any) -> None:
    """Show every request found, and what was resolved of it."""
    from compactlint.reports.inspection import write_inspection

    target = Target(**options)
    with target.linter(Overrides(uses_baseline=False)) as linter:
        outcome, requests, _ = linter.check()
    with output(target.output_file) as stream:
        write_inspection(format_name, requests, linter.settings, target.view(stream, linter, linter.disk), stream)
    # What was not looked at belongs to the answer, and would otherwise pass for "no request here".
    unread = (Notice(f.location.path, f.message) for f in outcome.findings if f.rule == "syntax-error")
    report_notices("skipped", (*unread, *outcome.summary.skipped))
    report_notices("cut short", outcome.summary.cut_short)
    report_notices("error", outcome.summary.errors)
    if outcome.summary.errors:
        raise SystemExit(EXIT_ERROR)
