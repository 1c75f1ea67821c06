"""The options that commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

from compactlint.base.registry import rule_names
from compactlint.workspace.configuration import ALL_RULES

F = TypeVar("F", bound=Callable[..., Any])


class RuleName(click.types.StringParamType):
    name = "rule"
    others: tuple[str, ...] = ()

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value not in (*rule_names(), *self.others):
            from compactlint.workspace.spelling import unknown_rule

            self.fail(unknown_rule(value), param, ctx)
        return value

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem]:
        done, comma, start = incomplete.rpartition(",")
        return [CompletionItem(done + comma + name) for name in (*rule_names(), *self.others) if name.startswith(start)]


class RuleList(RuleName):
    name = "rules"
    others = (ALL_RULES,)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        names = value.replace(",", " ").split()
        if not names:
            self.fail("expected the names of rules", param, ctx)
        return tuple(RuleName.convert(self, name, param, ctx) for name in names)


def rules_option(name: str, description: str) -> Callable[[F], F]:
    """An option that takes names with commas between them, and may be repeated."""
    return click.option(
        name, type=RuleList(), multiple=True, callback=lambda ctx, param, lists: sum(lists, ()), help=description
    )


color_option = click.option(
    "--color",
    type=click.Choice(["auto", "always", "never"]),
    default="auto",
    help="When to use colour. `auto` honours NO_COLOR and FORCE_COLOR.",
)

_FILE = click.Path(dir_okay=False, readable=False)
_TARGET_OPTIONS = (
    click.argument("paths", nargs=-1, type=click.Path(readable=False, allow_dash=True), metavar="[PATH]..."),
    click.option("-o", "--output-file", type=_FILE, help="Write the report to a file."),
    click.option("--stdin-filename", type=_FILE, help="Read stdin as this file of its project."),
    click.option("--config", type=_FILE, help="Use this settings file."),
    click.option(
        "--exclude", multiple=True, metavar="PATTERN", help="Also skip these paths, written as in .gitignore."
    ),
    click.option("--force-exclude", is_flag=True, help="Skip excluded files even when they are named."),
    click.option("--no-cache", is_flag=True, help="Neither read nor write the cache."),
    color_option,
)


def target_options(command: F) -> F:
    """What to lint, and where to report: the fields of `Target`."""
    for option in reversed(_TARGET_OPTIONS):
        command = option(command)
    return command
