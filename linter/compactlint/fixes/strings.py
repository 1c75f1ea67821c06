"""Spells text as a string literal that the file's syntax and encoding can hold."""

import json
import re

from compactlint.base.families import DATA, JAVASCRIPT
from compactlint.base.source import Language, Source

_SHORT_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
# Narrower than YAML allows, so that the same text is a string in flow and in blocks, and in versions 1.1 and 1.2.
_PLAIN_YAML = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)\Z)[^\W\d](?:[\w ./()'-]*[\w.)])?")


def can_stand_as_is(text: str, source: Source) -> bool:
    """Whether every character is visible and exists in the file's encoding."""
    return text.isprintable() and text.encode(source.encoding, "ignore").decode(source.encoding) == text


def is_plain_yaml(text: str, source: Source) -> bool:
    return bool(_PLAIN_YAML.fullmatch(text)) and can_stand_as_is(text, source)


def escape(text: str, opener: str, source: Source) -> str | None:
    """Text as it stands inside a literal with this opener (prefix and quotes); None if such a literal can't hold it."""
    language, quote, prefix = source.language, opener[-1], opener.rstrip("\"'`").lower()
    if "f" in prefix or "t" in prefix:
        text = text.replace("{", "{{").replace("}", "}}")
    if language is Language.YAML and quote == "'":
        return text.replace("'", "''") if can_stand_as_is(text, source) else None
    if "r" in prefix or (language is Language.TOML and quote == "'"):
        return text if can_stand_as_is(text, source) and quote not in text and "\\" not in text else None
    escaped = "".join(_escape_character(character, quote, source) for character in text)
    return escaped.replace("${", "\\${") if quote == "`" else escaped


def _escape_character(character: str, quote: str, source: Source) -> str:
    if character == quote or character in _SHORT_ESCAPES:
        return _SHORT_ESCAPES.get(character, "\\" + quote)
    if can_stand_as_is(character, source):
        return character
    if ord(character) <= 0xFFFF:
        return f"\\u{ord(character):04x}"
    if source.family is JAVASCRIPT or source.language is Language.JSON:
        return json.dumps(character)[1:-1]  # a surrogate pair
    return f"\\U{ord(character):08x}"


def quoted(text: str, quote: str, source: Source) -> str:
    """A whole literal, in the preferred quote if that can hold the text. No quote asks for a plain YAML scalar."""
    if not quote and is_plain_yaml(text, source):
        return text
    other = "'" if quote == '"' else '"'
    if source.family is not DATA and quote in text and other not in text:
        quote = other  # as formatters do, to save the escapes
    if quote and (body := escape(text, quote, source)) is not None:
        return quote + body + quote
    return quoted(text, '"', source)
