"""Writes a rewritten case to a folder: `PYTHONPATH=tests python -m rules.metamorphic CASE FOLDER`."""

from pathlib import Path

import click

from rules.cases import CASES
from rules.metamorphic.project import ODDS, Project, mix


@click.command()
@click.argument("case")
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--seed", default=0)
@click.option("--only", multiple=True, type=click.Choice(list(ODDS)), help="A rewrite to use in place of the mix.")
def main(case, folder, seed, only):
    kinds = only or mix(case, seed)
    for name, project in ("before", Project(CASES[case].files)), ("after", Project(CASES[case].files)):
        (folder / name / ".git").mkdir(parents=True)  # marks the project's root
        for path, content in project.rewrite(kinds if name == "after" else (), f"{case} {seed}").files.items():
            (folder / name / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / name / path).write_bytes(content.encode())
    click.echo(f"{', '.join(kinds)}: compare `compactlint check {' '.join(CASES[case].options)}` in before and after")


main()
