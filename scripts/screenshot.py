"""Writes docs/demo.svg: what a terminal shows when the demo is checked."""

import io
import os
import shlex
import subprocess
import sys
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

REPOSITORY = Path(__file__).parents[1]
TARGET = REPOSITORY / "docs" / "demo.svg"
ARGUMENTS = ["check", "fixtures/demo", "--select", "compaction-block-dropped"]
COLUMNS = 110
THEME = TerminalTheme(
    background=(30, 33, 39),
    foreground=(220, 223, 228),
    normal=[
        *((30, 33, 39), (240, 113, 120), (152, 195, 121), (229, 192, 123)),
        *((97, 175, 239), (198, 120, 221), (86, 182, 194), (220, 223, 228)),
    ],
)
# Unlike rich's own template, this one loads no font from the web.
TEMPLATE = """\
<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg">
<style>
.{unique_id}-matrix {{ font: {char_height}px Menlo, "DejaVu Sans Mono", Consolas, monospace; }}
{styles}
</style>
<defs>{lines}</defs>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})" class="{unique_id}-matrix">
{matrix}
</g>
</svg>
"""


def report() -> str:
    command = [sys.executable, "-m", "compactlint", *ARGUMENTS, "--color", "always", "--no-cache"]
    environment = {**os.environ, "PYTHONUTF8": "1"}
    result = subprocess.run(command, cwd=REPOSITORY, env=environment, stdout=subprocess.PIPE, encoding="utf-8")
    if result.returncode != 1:
        sys.exit(f"error: the demo should have findings, but compactlint exited with {result.returncode}")
    return result.stdout.rstrip("\n")


def render() -> str:
    console = Console(file=io.StringIO(), record=True, width=COLUMNS, legacy_windows=False)
    console.print(Text.assemble(("$ ", "green"), (shlex.join(["compactlint", *ARGUMENTS]), "bold")))
    console.print(Text.from_ansi(report()))
    return console.export_svg(title="", theme=THEME, code_format=TEMPLATE, unique_id="demo")


if __name__ == "__main__":
    TARGET.write_text(render(), encoding="utf-8", newline="\n")
