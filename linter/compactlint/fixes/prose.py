"""Adds a sentence inside a quoted string."""

import re

from compactlint.base.families import DATA, PYTHON
from compactlint.base.source import Language
from compactlint.fixes.lines import LINE_BREAK, Lines
from compactlint.fixes.splices import Splice, UncertainError, insertion
from compactlint.fixes.strings import escape
from compactlint.syntax import ir

_PYTHON_LITERAL = re.compile(r"""#[^\r\n]*|(?P<opener>[rRuUfFtT]{0,2}('''|\"\"\"|'|"))(?:\\.|[^\\])*?\2""", re.DOTALL)
_OPENER = re.compile(r"""'''(?=.*''')|\"\"\"(?=.*\"\"\")|['"`]""", re.DOTALL)
_CHARACTER = re.compile(r"(?P<blank>\s|\\[nrt\r\n])|\\.|.", re.DOTALL)
_RAW_CHARACTER = re.compile(r"(?P<blank>\s)|.", re.DOTALL)


def lead_in(before: str, sentence: str) -> str:
    """What separates a new sentence from the text before it."""
    before = before.strip()
    if not before:
        return ""
    if "\n" in before:
        return "\n"
    if before.endswith("。"):
        return ""
    return ". " if before[-1].isascii() and before[-1].isalnum() and sentence[:1].isupper() else " "


def known_text(string: ir.Node) -> str:
    """A string's text, with a mark for each part that is filled in at run time."""
    parts = string.parts if isinstance(string, ir.Template) else (string,)
    return "".join(str(part.value) if isinstance(part, ir.Constant) else "…" for part in parts)


def append_in_quotes(string: ir.Node, sentence: str, lines: Lines) -> Splice | None:
    """None if this kind of literal cannot hold the sentence."""
    source, text = lines.source, lines.text
    start, opener = _last_literal(string, lines)
    quote = opener.lstrip("rRuUfFtT")
    body = escape(sentence, opener, source)
    if body is None:
        return None
    is_raw = "r" in opener.lower() or (source.family is DATA and quote[0] == "'")
    inside = start + len(opener)
    characters = (_RAW_CHARACTER if is_raw else _CHARACTER).finditer(text, inside, string.span.end - len(quote))
    offset = max((match.end() for match in characters if not match.lastgroup), default=inside)
    lead = lead_in(known_text(string), sentence)
    next_line = lines.newline(offset) + lines.indent(offset)
    if (len(quote) == 3 or quote == "`") and LINE_BREAK.search(text[inside:offset].strip()):
        return insertion(offset, (next_line if lead == "\n" else lead) + body)
    lead = escape(lead, opener, source) or " " * bool(lead)
    joint = _joint(string, start, lines)
    if joint is not None and lines.is_last(string.span.end + text.startswith((",", ";"), string.span.end)):
        return insertion(offset, lead + quote + joint + next_line + opener + body)
    return insertion(offset, lead + body)


def _last_literal(string: ir.Node, lines: Lines) -> tuple[int, str]:
    """The start and the opener of the literal that ends a string. Python joins adjacent ones."""
    start, end = string.span.start, string.span.end
    if lines.source.family is PYTHON:
        literals = [match for match in _PYTHON_LITERAL.finditer(lines.text, start, end) if match["opener"]]
        if literals and literals[-1].end() == end:
            return literals[-1].start(), literals[-1]["opener"]
    elif match := _OPENER.match(lines.text, start, end):
        return start, match[0] if lines.source.language is Language.TOML else match[0][0]
    raise UncertainError


def _joint(string: ir.Node, start: int, lines: Lines) -> str | None:
    """What ends each line of a string that is written a piece to a line; None for any other string."""
    if lines.source.family is DATA or not lines.is_first(start):
        return None
    above = lines.text[: lines.start(start)].rstrip()
    if above.endswith("\\"):
        return " \\"
    if start > string.span.start:
        return ""
    return " +" if above.endswith(('" +', "' +", "` +")) else None
