"""`compactlint check`."""

import sys
from collections.abc import Sequence
from typing import Any, NoReturn

import click

from compactlint.cli import EXIT_ERROR, EXIT_FINDINGS
from compactlint.cli.options import rules_option, target_options
from compactlint.cli.target import Target
from compactlint.cli.terminal import Failure, output, report_notices, shown, tell
from compactlint.engine.linter import Result
from compactlint.findings.outcome import Notice
from compactlint.project.configuration import Overrides
from compactlint.project.paths import absolute
from compactlint.reports.render import FORMATS, write_report
from compactlint.reports.text import counted, plain


@click.command()
@click.option("--format", "format_name", type=click.Choice(list(FORMATS)), default="full", help="How to report.")
@rules_option("--select", "Run only these rules; `all` names every one.")
@rules_option("--extend-select", "Run these rules as well.")
@rules_option("--ignore", "Do not run these rules.")
@click.option(
    "--fail-on",
    type=click.Choice(["error", "warning", "advice", "never"]),
    help="The lowest severity that exits 1.  [default: warning]",
)
@click.option("--fix", is_flag=True, help="Apply the safe fixes.")
@click.option(
    "--unsafe-fixes", is_flag=True, help="Include fixes that pick a number, change a prompt or rewrite logic."
)
@click.option("--diff", is_flag=True, help="Print the fixes as a patch, and change nothing.")
@click.option("--baseline", type=click.Path(dir_okay=False), help="Report only the findings that this file lacks.")
@click.option("--write-baseline", is_flag=True, help="Record today's findings, so that only new ones fail.")
@target_options
def check(
    *,
    format_name: str,
    select: tuple[str, ...],
    extend_select: tuple[str, ...],
    ignore: tuple[str, ...],
    fail_on: str | None,
    fix: bool,
    unsafe_fixes: bool,
    diff: bool,
    baseline: str | None,
    write_baseline: bool,
    **options: Any,
) -> None:
    """Check files and folders; the default command.

    The whole project is the context, and the paths choose what is reported. `-` reads stdin.

    Exits 0 when nothing is at or above --fail-on, 1 for findings, and 2 when the job could not be done.
    """
    target = Target(**options)
    overrides = Overrides(
        select=select or None,
        extend_select=extend_select,
        ignore=ignore,
        baseline=baseline and absolute(baseline),
        fail_on=fail_on,
    )
    if write_baseline:
        if fix or diff or target.reads_stdin:
            raise Failure("--write-baseline cannot be used with --fix, --diff or stdin")
        _write_baselines(target, overrides)
    elif diff:
        _exit_for(_show_diff(target, overrides, unsafe=unsafe_fixes))
    else:
        _exit_for(_report(target, overrides, format_name, fix=fix, unsafe=unsafe_fixes))


def _report(target: Target, overrides: Overrides, format_name: str, *, fix: bool, unsafe: bool) -> Result:
    stdin = overlays = target.read_stdin()
    with target.linter(overrides, stdin) as linter:
        result = linter.check(stdin)
        refused: Sequence[Notice] = ()
        if fix and any(finding.fix for finding in result.outcome.findings):
            from compactlint.engine.fixing import apply_fixes

            result, overlays, refused = apply_fixes(linter, stdin, unsafe=unsafe)
    # An editor replaces its buffer with stdout, so that holds the text, changed or not, and nothing else.
    returns_text = fix and bool(stdin)
    if returns_text:
        with output() as stream:
            stream.buffer.write(overlays[next(iter(stdin))])
    report_notices("error", result.outcome.summary.errors)
    with output(target.output_file, standard=sys.stderr if returns_text else None) as stream:
        write_report(format_name, result.outcome, target.view(stream, linter, overlays, unsafe_fixes=unsafe), stream)
    report_notices("warning", refused)
    return result


def _show_diff(target: Target, overrides: Overrides, *, unsafe: bool) -> Result:
    from compactlint.engine.fixing import plan_fixes
    from compactlint.fixes.diff import unified_diff

    stdin = target.read_stdin()
    with target.linter(overrides, stdin) as linter:
        result = linter.check(stdin)
        settled = plan_fixes(linter, stdin, unsafe=unsafe)
    patch = "".join(unified_diff(change, shown(change.source.path)) for change in settled.changes)
    with output(target.output_file) as stream:
        if stream.isatty():
            stream.writelines(plain(line.expandtabs()) + "\n" for line in patch.splitlines())
        else:
            stream.buffer.write(patch.encode("utf-8", "surrogateescape"))
    report_notices("error", result.outcome.summary.errors)
    report_notices("warning", settled.refused)
    more = 0 if unsafe else sum(bool(finding.fix and not finding.fix.is_safe) for finding in settled.remaining)
    hint = f"; --unsafe-fixes would fix {more} more" if more else ""
    tell(f"Would fix {len(settled.fixed)} of {len(result.outcome.findings)}{hint}.")
    return result


def _write_baselines(target: Target, overrides: Overrides) -> None:
    with target.linter(overrides, {}) as linter:
        written, errors = linter.write_baselines()
    for path, count in written.items():
        tell(f"Recorded {counted(count, 'finding')} in {shown(path)}.")
    report_notices("error", errors)
    if errors:
        sys.exit(EXIT_ERROR)


def _exit_for(result: Result) -> NoReturn:
    sys.exit(EXIT_ERROR if result.outcome.summary.errors else EXIT_FINDINGS if result.fails else 0)
