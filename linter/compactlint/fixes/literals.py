"""Writes data as bracketed literals, which every syntax has."""

import json
import re

from compactlint.base.families import PYTHON
from compactlint.base.intents import Data
from compactlint.base.source import Language, Span
from compactlint.fixes.lines import LINE_BREAK, Lines, reindent
from compactlint.fixes.place import Place
from compactlint.fixes.splices import UncertainError
from compactlint.fixes.strings import quoted
from compactlint.fixes.style import Style
from compactlint.syntax import ir

_BARE_JAVASCRIPT_KEY = re.compile(r"[A-Za-z_$][\w$]*", re.ASCII)
_BARE_TOML_KEY = re.compile(r"[\w-]+", re.ASCII)
_MAY_HOLD_LINES_OF_TEXT = re.compile(r"\"\"\"|'''|`|\\[\r\n]")


class Writer:
    """Writes for one place, in the style found there."""

    def __init__(self, place: Place, lines: Lines) -> None:
        self.lines = lines
        self.source = lines.source
        self.language = lines.source.language
        self.style = Style(place, lines)
        self._is_in_template = any(isinstance(node, ir.Template) for node in place.path[:-1])

    def _string(self, text: str, quote: str) -> str:
        if self._is_in_template and self.language.family is PYTHON:
            raise UncertainError  # before Python 3.12, a quote could end the f-string
        return quoted(text, quote, self.source)

    def key(self, name: str, quote: str | None = None) -> str:
        if quote is None:
            quote = (self.style.quote or '"') if self.style.quotes_keys else ""
        if quote or self.language is Language.YAML:
            return self._string(name, quote)
        bare = _BARE_TOML_KEY if self.language is Language.TOML else _BARE_JAVASCRIPT_KEY
        return name if bare.fullmatch(name) else self._string(name, self.style.quote)

    def entry(self, name: str, data: Data, indent: str, *, has_room: bool) -> str:
        return self.key(name) + self.style.colon + self.value(data, indent, has_room=has_room)

    def value(self, data: Data, indent: str, *, has_room: bool) -> str:
        """`indent` is that of the line where it starts. With room, the surroundings have a line for each entry."""
        match data:
            case Span():
                return self._copy(data, indent)
            case str():
                return self._string(data, self.style.quote)
            case list() | dict():
                return self._collection(data, indent, has_room=has_room)
            case None if self.language is Language.TOML:
                raise UncertainError
            case None | bool():
                return repr(data) if self.language.family is PYTHON else json.dumps(data)
        return f"{data:_}" if abs(data) >= 10_000 and self.style.groups_digits else str(data)

    def _copy(self, code: Span, indent: str) -> str:
        if code.source is not self.source:
            raise UncertainError  # its names may mean nothing here
        if _MAY_HOLD_LINES_OF_TEXT.search(code.text):
            return code.text  # shifting its lines would change the text
        return reindent(code.text, self.lines.indent(code.start), indent)

    def _collection(self, data: list[Data] | dict[str, Data], indent: str, *, has_room: bool) -> str:
        style = self.style
        opener, closer = brackets = "{}" if isinstance(data, dict) else "[]"
        if not data:
            return brackets
        parts = self._parts(data, indent, has_room=False)
        if not self._needs_lines(data, style.comma.join(parts), has_room=has_room):
            return opener + style.padding(brackets) + style.comma.join(parts) + style.padding(brackets) + closer
        inner = indent + style.indent
        body = ",".join(style.newline + inner + part for part in self._parts(data, inner, has_room=True))
        return opener + body + "," * style.has_trailing_commas + style.newline + indent + closer

    def _parts(self, data: list[Data] | dict[str, Data], indent: str, *, has_room: bool) -> list[str]:
        if isinstance(data, dict):
            return [self.entry(name, value, indent, has_room=has_room) for name, value in data.items()]
        return [self.value(value, indent, has_room=has_room) for value in data]

    def _needs_lines(self, data: list[Data] | dict[str, Data], one_line: str, *, has_room: bool) -> bool:
        if self.language is Language.YAML or (self.language is Language.TOML and isinstance(data, dict)):
            return False  # YAML has blocks for that, and TOML 1.0 keeps an inline table on one line
        if LINE_BREAK.search(one_line):
            return True
        kind = ir.Mapping if isinstance(data, dict) else ir.Sequence
        return has_room and (len(one_line) > self.style.width or self.style.expands(kind))
