"""`compactlint explain`."""

import click

from compactlint.base.registry import all_rules, load_rule
from compactlint.cli.options import RuleName, color_option
from compactlint.cli.terminal import output, view_for


@click.command()
@click.argument("rule", type=RuleName(), required=False)
@color_option
def explain(rule: str | None, color: str) -> None:
    """Show a rule's page, or list the rules."""
    from compactlint.reports.explain import write_rule_list, write_rule_page

    with output() as stream:
        if rule:
            write_rule_page(load_rule(rule), view_for(stream, color), stream)
        else:
            write_rule_list(all_rules(), view_for(stream, color), stream)
