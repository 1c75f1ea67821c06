"""`compactlint check`."""

import sys
from collections.abc import Sequence
from typing import Any, NoReturn

import click
from msgspec import Struct

from compactlint.base.outcome import Notice
from compactlint.base.paths import absolute
from compactlint.base.wording import counted
from compactlint.cli import EXIT_ERROR, EXIT_FINDINGS
from compactlint.cli.options import rules_option, target_options
from compactlint.cli.stdin import Stdin
from compactlint.cli.target import Target
from compactlint.cli.terminal import Failure, output, report_notices, shown, tell
from compactlint.engine.linter import Result
from compactlint.reports.render import FORMATS, write_report
from compactlint.reports.text import plain
from compactlint.workspace.configuration import Overrides


class _Manner(Struct, frozen=True):
    format_name: str
    statistics: bool
    quiet: bool
    fix: bool
    unsafe_fixes: bool


class _Check(click.Command):
    """An editor replaces its buffer with what `--fix` prints, so that is the text, whatever goes wrong."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, list(args))
        except click.UsageError:
            if "--fix" in args and "--diff" not in args and any(map(_means_stdin, args)):
                Stdin().give_back()
            raise

    def invoke(self, ctx: click.Context) -> Any:
        given, stdin = ctx.params, ctx.ensure_object(Stdin)
        try:
            return super().invoke(ctx)
        finally:
            if given["fix"] and not given["diff"] and (given["stdin_filename"] is not None or "-" in given["paths"]):
                stdin.give_back()


def _means_stdin(argument: str) -> bool:
    return argument.partition("=")[0] in ("-", "--stdin-filename")


@click.command(cls=_Check)
@click.option("--format", "format_name", type=click.Choice(list(FORMATS)), default="full", help="How to report.")
@click.option("--statistics", is_flag=True, help="Count each rule's findings instead of showing them.")
@click.option("-q", "--quiet", is_flag=True, help="Print the findings and errors, and nothing else.")
@rules_option("--select", "Run only these rules; `all` names every one.")
@rules_option("--extend-select", "Run these rules as well.")
@rules_option("--ignore", "Do not run these rules.")
@click.option(
    "--fail-on",
    type=click.Choice(["error", "warning", "advice", "never"]),
    help="The lowest severity that exits 1.  [default: warning]",
)
@click.option("--strict/--no-strict", default=None, help="Also exit 1 when something could not be checked.")
@click.option("--fix", is_flag=True, help="Apply the safe fixes, which change nothing but the request.")
@click.option("--unsafe-fixes", is_flag=True, help="Include the fixes that need a review.")
@click.option("--diff", is_flag=True, help="Print the fixes as a patch, and change nothing.")
@click.option("--baseline", type=click.Path(dir_okay=False), help="Report only the findings that this file lacks.")
@click.option("--no-baseline", is_flag=True, help="Also report, and fix, what the baseline accepts.")
@click.option("--write-baseline", is_flag=True, help="Record today's findings, so that only new ones fail.")
@click.option("--staged", is_flag=True, help="Check a commit: skip untracked files, and report all that newly fails.")
@target_options
@click.pass_obj
def check(
    stdin: Stdin,
    /,
    *,
    select: tuple[str, ...],
    extend_select: tuple[str, ...],
    ignore: tuple[str, ...],
    fail_on: str | None,
    strict: bool | None,
    diff: bool,
    baseline: str | None,
    no_baseline: bool,
    write_baseline: bool,
    **options: Any,
) -> None:
    """Check files and folders; the default command.

    The whole project is the context, and every finding that depends on a named path is reported. `-` reads stdin.

    Exits 0 when nothing is at or above --fail-on, 1 for findings, and 2 when the job could not be done.
    """
    manner = _Manner(*(options.pop(name) for name in _Manner.__struct_fields__))
    target = Target(**options, stdin=stdin)
    overrides = Overrides(
        select=select or None,
        extend_select=extend_select,
        ignore=ignore,
        baseline=baseline and absolute(baseline),
        uses_baseline=not no_baseline,
        fail_on=fail_on,
        strict=strict,
    )
    if no_baseline and write_baseline:
        raise Failure("--no-baseline cannot be used with --write-baseline")
    if manner.statistics and (diff or manner.format_name not in ("full", "concise", "json")):
        raise Failure("--statistics cannot be used with --diff or a CI format")
    if write_baseline:
        if manner.fix or diff or target.reads_stdin or target.staged:
            raise Failure("--write-baseline cannot be used with --fix, --diff, --staged or stdin")
        _write_baselines(target, overrides, manner)
    else:
        _exit_for((_show_diff if diff else _report)(target, overrides, manner))


def _report(target: Target, overrides: Overrides, manner: _Manner) -> Result:
    with target.linter(overrides) as linter:
        result, disk = linter.check(), linter.disk
        refused: Sequence[Notice] = ()
        if manner.fix and any(finding.fix for finding in result.outcome.findings):
            from compactlint.engine.fixing import apply_fixes

            result, disk, refused = apply_fixes(linter, target.buffers, unsafe=manner.unsafe_fixes)
    for path in target.buffers:
        target.stdin.data = disk.read(path)
    report_notices("error", result.outcome.summary.errors)
    with output(target.output_file, standard=sys.stderr if manner.fix and target.reads_stdin else None) as stream:
        view = target.view(stream, linter, disk, unsafe_fixes=manner.unsafe_fixes, quiet=manner.quiet)
        if manner.statistics:
            from compactlint.reports.statistics import write_statistics

            write_statistics(manner.format_name, result.outcome, view, stream)
        else:
            write_report(manner.format_name, result.outcome, view, stream)
    report_notices("warning", () if manner.quiet else refused)
    return result


def _show_diff(target: Target, overrides: Overrides, manner: _Manner) -> Result:
    from compactlint.engine.fixing import plan_fixes
    from compactlint.fixes.diff import unified_diff

    with target.linter(overrides) as linter:
        result = linter.check()
        settled = plan_fixes(linter, target.buffers, unsafe=manner.unsafe_fixes)
    patch = "".join(unified_diff(change, shown(change.source.path)) for change in settled.changes)
    with output(target.output_file) as stream:
        if stream.isatty():
            stream.writelines(plain(line.expandtabs()) + "\n" for line in patch.splitlines())
        else:
            stream.buffer.write(patch.encode("utf-8", "surrogateescape"))
    report_notices("error", result.outcome.summary.errors)
    failing = (one for one in result.outcome.summary.unchecked if one.fails_strict)
    report_notices("not checked", dict.fromkeys(Notice(one.location.path, one.message) for one in failing))
    if not manner.quiet:
        report_notices("warning", settled.refused)
        # One fix can bring another fault to light, so the two counts need not add up to today's findings.
        more = sum(bool(one.fix and not one.fix.is_safe) for one in settled.remaining if not manner.unsafe_fixes)
        hint = f"; --unsafe-fixes would fix {more} more" if more else ""
        tell(f"Would fix {counted(len(settled.fixed), 'finding')} and leave {len(settled.remaining) or 'none'}{hint}.")
    return result


def _write_baselines(target: Target, overrides: Overrides, manner: _Manner) -> None:
    with target.linter(overrides) as linter:
        written, errors = linter.write_baselines()
    for path, count in () if manner.quiet else written.items():
        tell(f"Recorded {counted(count, 'finding')} in {shown(path)}.")
    report_notices("error", errors)
    if errors:
        sys.exit(EXIT_ERROR)


def _exit_for(result: Result) -> NoReturn:
    sys.exit(EXIT_ERROR if result.outcome.summary.errors else EXIT_FINDINGS if result.fails else 0)
