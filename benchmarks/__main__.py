"""The command: `python -m benchmarks [SECTION]...`."""

import os
import platform
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from platformdirs import user_cache_path

from benchmarks.bench import Bench
from benchmarks.sections import SECTIONS, USUAL
from benchmarks.table import HEADER


@click.command()
@click.argument("sections", nargs=-1, type=click.Choice([*SECTIONS, "all"]))
@click.option(
    "--packages",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default=user_cache_path("compactlint-benchmarks"),
    help="A folder for the nine packages alone. Missing ones are fetched.",
)
@click.option("--repeats", type=click.IntRange(min=1), default=5, show_default=True, help="Runs of a quick command.")
def main(sections: tuple[str, ...], packages: Path, repeats: int) -> None:
    """Print a Markdown table of times and ratios. Without a section, every one but `semgrep` runs."""
    click.echo(
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n"
    )
    click.echo(HEADER)
    with TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch).resolve(), packages, repeats)
        for name in SECTIONS if "all" in sections else sections or USUAL:
            for row in SECTIONS[name](bench):
                click.echo(row)


main()
