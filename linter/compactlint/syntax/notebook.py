"""A Jupyter notebook's code cells as one Python module. A cell that holds another file is a source of its own."""

import json
import re
from itertools import accumulate

from msgspec.structs import replace

from compactlint.base.source import Language, Source, UnreadableError, language_of
from compactlint.syntax.python.outline import LineScanner

# Cell magics that run the rest of the cell as Python.
_PYTHON_MAGICS = frozenset({"capture", "debug", "prun", "pypy", "python", "python3", "time", "timeit"})
_WRITING_MAGICS = frozenset({"file", "writefile"})
_SHELL_MAGICS = frozenset({"bash", "script", "sh"})
# As a kernel or a cell magic names them.
_JAVASCRIPT_CELLS = {"javascript": Language.JAVASCRIPT, "js": Language.JAVASCRIPT, "typescript": Language.TYPESCRIPT}
# Any other is read as Python: editors save notebooks under whichever kernel was last chosen.
_OTHER_KERNELS = frozenset({"bash", "c#", "c++", "f#", "go", "java", "julia", "kotlin", "r", "ruby", "rust", "scala"})
_CELL_MAGIC = re.compile(r"(?:\s|#[^\r\n]*+)*+%%(?P<name>\w+)(?P<arguments>[^\r\n]*+)")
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
    kernel, cells = _read(text)
    if kernel in _OTHER_KERNELS:
        return Source(path, Language.NOTEBOOK, "", unread="\n".join(code for _, code in cells))
    if language := _JAVASCRIPT_CELLS.get(kernel):
        return Source(path, Language.NOTEBOOK, "", embedded=(_joined(path, language, cells),))
    embedded, unread = [], []
    for number, code in cells:
        if (magic := _CELL_MAGIC.match(code)) and magic["name"] not in _PYTHON_MAGICS:
            body = _VISIBLE.sub(" ", magic[0]) + code[magic.end() :]
            if (language := _language_under(magic)) is not None:
                embedded.append(_joined(path, language, [(number, body)]))
            elif magic["name"] in _SHELL_MAGICS:
                unread.append(body)
    python = _joined(path, Language.NOTEBOOK, [(number, _without_magics(code)) for number, code in cells])
    return replace(python, embedded=tuple(embedded), unread="\n".join(unread))


def _read(text: str) -> tuple[str, list[tuple[int, str]]]:
    """The kernel's language, and each code cell with its number."""
    try:
        notebook = json.loads(text)
        cells = enumerate(notebook["cells"], 1)
        code = [(number, "".join(cell["source"])) for number, cell in cells if cell["cell_type"] == "code"]
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"the notebook is not valid JSON: {error}") from error
    except (KeyError, TypeError) as error:
        raise UnreadableError("not a notebook in format 4: its cells are missing or malformed") from error
    match notebook.get("metadata"):
        case {"kernelspec": {"language": str(name)}} | {"language_info": {"name": str(name)}}:
            return name.lower(), code
    return "python", code


def _joined(path: str, language: Language, cells: list[tuple[int, str]]) -> Source:
    offsets = accumulate((len(code) + 1 for _, code in cells), initial=0)
    starts = tuple(zip(offsets, (number for number, _ in cells), strict=False))
    return Source(path, language, "".join(f"{code}\n" for _, code in cells), cells=starts)


def _language_under(magic: re.Match[str]) -> Language | None:
    """That of a cell which is written to a file, or is run as a script."""
    if magic["name"] not in _WRITING_MAGICS:
        return _JAVASCRIPT_CELLS.get(magic["name"])
    names = [word.strip("\"'") for word in magic["arguments"].split() if not word.startswith("-")]
    language = language_of(names[-1]) if names else None
    return None if language in (Language.NOTEBOOK, Language.JSON_LINES) else language


def _without_magics(code: str) -> str:
    """Only a statement's start can be a magic: within brackets or a string, `%` and `!` are Python's."""
    if (cell_magic := _CELL_MAGIC.match(code)) and cell_magic["name"] not in _PYTHON_MAGICS:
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
