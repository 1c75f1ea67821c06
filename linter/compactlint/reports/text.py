"""Escaping and colour that need no library."""

import re

# Text and its style, written as for rich: "bold red". Plain pairs keep a report of hundreds of findings quick.
Piece = tuple[str, str]

CODE = "cyan"
_CODE_SPAN = re.compile(r"(`[^`]+`)")
# Control characters, line separators, marks that reorder text, the stand-ins for bytes that were not UTF-8, and the
# bracket of a CI runner's `##[command]`, which it obeys anywhere in a line.
_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]|(?<=##)\\[|(?<=##vso)\\[")
# Only the terminal's own colours, so that its theme keeps them readable on light and dark.
_ANSI = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}
SEVERITY_COLORS = {"error": "red", "warning": "yellow", "advice": "cyan"}


def plain(text: str) -> str:
    """The text on one line, with whatever a terminal would obey spelt out, as in `\\x1b`."""
    return _NOT_TEXT.sub(lambda match: "\\x5b" if match[0] == "[" else ascii(match[0])[1:-1], text)


def paint(text: str, style: str, color: bool) -> str:
    """Colour for the outputs that must start without rich."""
    return f"\x1b[{';'.join(_ANSI[word] for word in style.split())}m{text}\x1b[0m" if color and style else text


def with_code(text: str, style: str, color: bool) -> list[Piece]:
    """A sentence whose `code` is shown in colour where there is colour, and else keeps its backticks."""
    code_style = f"bold {CODE}" if "bold" in style else CODE
    parts = enumerate(_CODE_SPAN.split(text) if color else [text])
    return [(part[1:-1], code_style) if number % 2 else (part, style) for number, part in parts if part]
