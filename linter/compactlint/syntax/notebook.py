"""A Jupyter notebook's code cells as one Python module."""

import json
import re

from compactlint.syntax.python.outline import LineScanner
from compactlint.syntax.source import Language, Source, UnreadableError

# Cell magics that run the rest of the cell as Python.
_PYTHON_MAGICS = frozenset({"capture", "debug", "prun", "pypy", "python", "python3", "time", "timeit"})
_CELL_MAGIC = re.compile(r"(?:\s|#[^\r\n]*+)*+%%(\w+)")
_LINE_MAGIC = re.compile(
    r"""(?P<indent>[ \t]*+)
    (?: (?P<timer>%time[ \t]++)(?=\w)
      | (?P<target>\w[\w.,\ \t]*+=[ \t]*+)?(?P<command>[%!](?:\\\r?\n|[^\r\n])*+)
      | (?P<bare>\?[^\r\n]*+ | [\w.]++\?\??[ \t]*+(?![^\r\n]) | (?:pip|conda|cd|ls)[ \t]++[\w~/][^\r\n]*+)
    )""",
    re.VERBOSE,
)
_VISIBLE = re.compile(r"[^\r\n]")
_UNKNOWN = "_"  # IPython's last result, which the analysis cannot know


def read_notebook(path: str, text: str) -> Source:
    pieces, cells, offset = [], [], 0
    for number, code in _code_cells(text):
        pieces.append(_without_magics(code) + "\n")
        cells.append((offset, number))
        offset += len(pieces[-1])
    return Source(path, Language.NOTEBOOK, "".join(pieces), cells=tuple(cells))


def _code_cells(text: str) -> list[tuple[int, str]]:
    try:
        cells = enumerate(json.loads(text)["cells"], 1)
        return [(number, "".join(cell["source"])) for number, cell in cells if cell["cell_type"] == "code"]
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"the notebook is not valid JSON: {error}") from error
    except (KeyError, TypeError) as error:
        raise UnreadableError("not a notebook in format 4: its cells are missing or malformed") from error


def _without_magics(code: str) -> str:
    """Only a statement's start can be a magic: within brackets or a string, `%` and `!` are Python's."""
    if (cell_magic := _CELL_MAGIC.match(code)) and cell_magic[1] not in _PYTHON_MAGICS:
        return _VISIBLE.sub(" ", code)
    scanner, pieces, position = LineScanner(code, len(code)), [], 0
    while (start := scanner.next_start(position)) < len(code):
        magic = _LINE_MAGIC.match(code, start)
        end = magic.end() if magic else scanner.line_at(start).end
        pieces += [code[position:start], _stand_in(magic) if magic else code[start:end]]
        position = end
    return "".join(pieces) + code[position:]


def _stand_in(magic: re.Match[str]) -> str:
    """Python of the same length. An indented magic may be its block's only statement, so it leaves one."""
    if magic["timer"]:
        return magic["indent"] + f"{_UNKNOWN};".ljust(len(magic["timer"]))
    kept = magic["indent"] + (magic["target"] or "")
    blanked = _VISIBLE.sub(" ", magic["command"] or magic["bare"])
    return kept + _UNKNOWN + blanked[1:] if kept else blanked
