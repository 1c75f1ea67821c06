"""Path patterns in the syntax of `.gitignore`.

A library would compile every pattern up front, which for a stock `.gitignore` takes longer than all the rest of a
small run. Here a pattern is compiled only once a path holds its longest literal part.
"""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from compactlint.base.paths import as_prefix, lineage

_NOT_LITERAL = re.compile(r"\\.|\[.*\]|[*?/]")
_ESCAPE = re.compile(r"\\(.)")


class _Pattern(NamedTuple):
    literal: str
    segments: tuple[str, ...]
    folders_only: bool
    is_negated: bool


class Patterns:
    def __init__(self, lines: Iterable[str]) -> None:
        self._patterns = [_parse(line) for line in lines if line.strip() and not line.startswith("#")][::-1]
        # Most patterns end in a plain name, and so need not be tried on any other.
        self._names = {one.segments[-1] for one in self._patterns}
        self._globs = [one for one in self._patterns if _NOT_LITERAL.search(one.segments[-1])]

    def verdict(self, relative: str, *, is_folder: bool) -> bool | None:
        """Whether the last pattern that matches this very path leaves it out; None when none matches."""
        candidates = self._patterns if relative.rpartition("/")[2] in self._names else self._globs
        for literal, segments, folders_only, is_negated in candidates:
            if literal in relative and (is_folder or not folders_only) and _matches(segments, relative.split("/")):
                return not is_negated
        return None


class Layers:
    """Lists of patterns, each for the paths below its own folder. A later list overrules an earlier one."""

    def __init__(self, *layers: tuple[str, Patterns]) -> None:
        self._layers = layers

    def under(self, folder: str, lines: Iterable[str]) -> "Layers":
        return Layers((as_prefix(folder), Patterns(lines)), *self._layers)

    def verdict(self, path: str, *, is_folder: bool) -> bool | None:
        for prefix, patterns in self._layers:
            verdict = patterns.verdict(path[len(prefix) :], is_folder=is_folder) if path.startswith(prefix) else None
            if verdict is not None:
                return verdict
        return None

    def covers(self, file: str) -> bool:
        """Whether a file, or a folder above it, is matched."""
        return bool(self._layers) and any(self.verdict(path, is_folder=path != file) for path in lineage(file))


def _parse(line: str) -> _Pattern:
    text = line.rstrip(" ")
    if text.endswith("\\") and text != line:
        text += " "
    is_negated, folders_only = text.startswith("!"), text.endswith("/")
    text = text.removeprefix("!").removesuffix("/")
    glob = _ESCAPE.sub(lambda match: f"[{match[1]}]" if match[1] in "*?[" else match[1], text.replace("[^", "[!"))
    segments = glob.removeprefix("/").split("/") if "/" in glob else ["**", glob]
    if segments[-1] == "**":
        segments.append("*")  # what is inside a folder, and not the folder itself
    return _Pattern(max(_NOT_LITERAL.split(text), key=len), tuple(segments), folders_only, is_negated)


def _matches(segments: Sequence[str], names: Sequence[str]) -> bool:
    if segments[-1] != names[-1] and not fnmatchcase(names[-1], segments[-1]):
        return False
    reached = {0}  # how many names the segments so far can stand for
    for segment in segments:
        if segment == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(names) and fnmatchcase(names[n], segment)}
        if not reached:
            return False
    return len(names) in reached
