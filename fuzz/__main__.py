"""The command: `python -m fuzz TARGET`."""

import sys
import time
from pathlib import Path

import click

from compactlint.engine.workers import RECURSION_LIMIT
from fuzz.campaign import Campaign
from fuzz.targets import TARGETS


@click.command()
@click.argument("target", type=click.Choice(list(TARGETS)))
@click.option("--minutes", default=10.0, show_default=True)
@click.option("--out", type=Path, default=Path(__file__).with_name("found"), help="Where failing inputs go.")
def main(target: str, minutes: float, out: Path) -> None:
    """Feed mutated fixtures to one part of the linter. Exits 1 if any of them fails."""
    sys.setrecursionlimit(RECURSION_LIMIT)
    campaign = Campaign(TARGETS[target], out.resolve() / target, is_rough=target == "front-ends")
    campaign.run(minutes)
    click.echo(
        f"{target}: {campaign.inputs:,} inputs in {minutes:g} minutes ({time.process_time() / 60:.1f} of processor "
        f"time), {campaign.parsed:,} without a syntax error, {len(campaign.failures)} distinct failures"
    )
    sys.exit(bool(campaign.failures))


main()
