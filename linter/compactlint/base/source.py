"""Decoded files, and places in them."""

import re
from bisect import bisect_right
from enum import Enum
from functools import cached_property

from msgspec import Struct

from compactlint.base.families import DATA, JAVASCRIPT, PYTHON, Family

_LINE_END = re.compile(r"\r\n?|\n")


class Language(Enum):
    PYTHON = "Python"
    NOTEBOOK = "Jupyter notebook"
    TYPESCRIPT = "TypeScript"
    TSX = "TSX"
    JAVASCRIPT = "JavaScript"
    JSON = "JSON"
    JSON_LINES = "JSON Lines"
    YAML = "YAML"
    TOML = "TOML"

    @cached_property
    def family(self) -> Family:
        return next(family for family, languages in _FAMILIES.items() if self in languages)


_FAMILIES = {
    PYTHON: (Language.PYTHON, Language.NOTEBOOK),
    JAVASCRIPT: (Language.TYPESCRIPT, Language.TSX, Language.JAVASCRIPT),
    DATA: (Language.JSON, Language.JSON_LINES, Language.YAML, Language.TOML),
}
SUFFIXES = {
    ".py": Language.PYTHON,
    ".pyw": Language.PYTHON,
    ".ipynb": Language.NOTEBOOK,
    ".ts": Language.TYPESCRIPT,
    ".mts": Language.TYPESCRIPT,
    ".cts": Language.TYPESCRIPT,
    ".tsx": Language.TSX,
    ".js": Language.JAVASCRIPT,
    ".jsx": Language.JAVASCRIPT,
    ".mjs": Language.JAVASCRIPT,
    ".cjs": Language.JAVASCRIPT,
    ".json": Language.JSON,
    ".jsonc": Language.JSON,
    ".jsonl": Language.JSON_LINES,
    ".ndjson": Language.JSON_LINES,
    ".yaml": Language.YAML,
    ".yml": Language.YAML,
    ".toml": Language.TOML,
}


SHEBANG_BYTES = 256

# The program that a first line names, past `env` and its options or a launcher such as `npx`.
_INTERPRETERS = {
    rb"python[\d.]*|pypy[\d.]*|uv|pipx|hatch|pdm": Language.PYTHON,
    rb"tsx|ts-node(?:-\w+)*|deno|bun": Language.TYPESCRIPT,
    rb"node|nodejs|zx": Language.JAVASCRIPT,
}


def has_suffix(path: str) -> bool:
    return "." in path.rpartition("/")[2]


def language_of(path: str, data: bytes = b"") -> Language | None:
    """A file without a suffix is known by the shebang that its data starts with."""
    if not data.startswith(b"#!") or has_suffix(path):
        return SUFFIXES.get(path[path.rfind(".") :].lower())
    line = data[:SHEBANG_BYTES].partition(b"\n")[0]
    return next((one for name, one in _INTERPRETERS.items() if re.search(rb"[!/ ](?:%b)(?!\S)" % name, line)), None)


class UnreadableError(Exception):
    """A file cannot be read, decoded or parsed at all. The message names the cause, in one line."""


class Location(Struct, frozen=True):
    """A range as users see it: 1-based, in characters, with the end just past the last one."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    cell: int | None = None  # in a notebook, lines count from the start of this cell


class Source(Struct, frozen=True, eq=False, dict=True):
    """A file's text, without its BOM and with its own line ends. A notebook's text is its code cells, joined."""

    path: str  # absolute, with forward slashes
    language: Language
    text: str
    encoding: str = "utf-8"  # encoding the text with this gives the file's bytes back, BOM included
    cells: tuple[tuple[int, int], ...] = ()  # each code cell's offset in the text, and its 1-based number
    first_line: int = 1  # one line of a log is a source of its own
    embedded: tuple["Source", ...] = ()  # a notebook's cells that are no part of its Python, such as files it writes
    unread: str = ""  # the text of its cells in a language that we do not read

    @property
    def family(self) -> Family:
        return self.language.family

    def holding(self, cell: int | None) -> "Source":
        """This source, or the embedded one that a cell belongs to."""
        return next((one for one in self.embedded if any(number == cell for _, number in one.cells)), self)

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in _LINE_END.finditer(self.text))]

    def locate(self, start: int, end: int) -> Location:
        starts = self.line_starts
        line, end_line = bisect_right(starts, start), bisect_right(starts, end)
        shift, cell = self.first_line - 1, None
        if self.cells:
            offset, cell = self.cells[bisect_right(self.cells, start, key=lambda entry: entry[0]) - 1]
            shift = 1 - bisect_right(starts, offset)
        column, end_column = start - starts[line - 1] + 1, end - starts[end_line - 1] + 1
        return Location(self.path, line + shift, column, end_line + shift, end_column, cell)


class Span(Struct, frozen=True):
    """A range of a source's text, in characters."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def family(self) -> Family:
        return self.source.language.family

    @property
    def location(self) -> Location:
        return self.source.locate(self.start, self.end)

    def covers(self, other: "Span") -> bool:
        return self.source is other.source and self.start <= other.start and other.end <= self.end

    def __repr__(self) -> str:
        return f"<{self.source.path.rpartition('/')[2]}:{self.location.line} {self.text[:30]!r}>"


class ParseError(Struct, frozen=True):
    span: Span
    reason: str
