"""The command `python -m fuzz.sweep FOLDER`: real files through the front ends, whatever they mention."""

from pathlib import Path

import click

from compactlint.base.source import Language, language_of
from fuzz.targets import lowers_whole


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    """Lower every file below a folder, and list those that have parse errors or are refused. Stops at a crash."""
    paths = sorted(path for path in folder.rglob("*") if language_of(path.name) and path.is_file())
    for path in paths:
        try:
            data = path.read_bytes()
            pieces = data.splitlines() if language_of(path.name) is Language.JSON_LINES else [data]
            if sum(not lowers_whole(path.name, piece) for piece in pieces):
                click.echo(f"not read whole: {path}")
        except BaseException as error:
            error.add_note(f"while lowering {path}")
            raise
    click.echo(f"{len(paths):,} files, no crash")


main()
