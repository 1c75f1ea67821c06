"""The `compactlint` command, which runs `check` unless another command is named."""

from typing import Any

import click
from click.shell_completion import CompletionItem

from compactlint import __version__
from compactlint.cli import EXIT_INTERRUPTED
from compactlint.cli.check import check
from compactlint.cli.explain import explain
from compactlint.cli.inspection import inspect
from compactlint.cli.terminal import Failure
from compactlint.workspace.git import GitError
from compactlint.workspace.settings import SettingsError

_OWN_OPTIONS = ("-h", "--help", "-V", "--version")


class _CheckByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        names_command = args and (args[0] in self.commands or args[0] in _OWN_OPTIONS)
        if not names_command and (args or not ctx.resilient_parsing):
            args = ["check", *args]
        return super().parse_args(ctx, args)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        """The first word may be a command, one of `check`'s options, or a path."""
        items = super().shell_complete(ctx, incomplete)
        items += [item for item in check.shell_complete(ctx, incomplete) if item.value not in _OWN_OPTIONS]
        return items or [CompletionItem(incomplete, type="file")]

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(EXIT_INTERRUPTED)
        except (SettingsError, GitError) as error:
            raise Failure(str(error)) from error
        except click.UsageError as error:
            raise Failure(error.format_message()) from error


@click.group(cls=_CheckByDefault, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, "-V", "--version", message="%(prog)s %(version)s")
def compactlint() -> None:
    """Find faults in how code uses the Claude API's compaction and context editing.

    Without a command, runs `check`: try `compactlint .` or `compactlint check --help`.
    """


@compactlint.command()
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # Some editors always pass it.
def server() -> None:
    """Run the language server on stdin and stdout."""
    from compactlint.server.language_server import serve

    serve()


for _command in (check, explain, inspect):
    compactlint.add_command(_command)
