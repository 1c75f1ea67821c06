"""Just enough of Python's lexical grammar to step over strings and comments."""

COMMENT = r"#[^\r\n]*+"
ESCAPE = r"\\(?:\r\n|[\s\S])"


def _long(quote: str) -> str:
    return rf"{quote * 3}(?:[^{quote}\\]++|{ESCAPE}|{quote}(?!{quote * 2}))*+{quote * 3}"


def _short(quote: str) -> str:
    return rf"{quote}(?:[^{quote}\\\r\n]++|{ESCAPE})*+{quote}"


_LONG = "|".join(map(_long, "\"'"))
_SHORT = "|".join(map(_short, "\"'"))
# Since Python 3.12 a replacement field may hold line ends, and its own string's kind of quote.
_FIELD = rf"""\{{(?:[^{{}}"']++|{_SHORT}|\{{[^{{}}]*+\}})*+\}}"""
_AFTER_FORMAT_PREFIX = r"(?:(?<=\b[fFtT])|(?<=\b[fFtT][rR]|\b[rR][fFtT]))"
_FORMATTED = "|".join(rf"{quote}(?:[^{quote}\\\r\n{{]++|\\[^{{]?|\{{\{{|{_FIELD})*+{quote}" for quote in "\"'")

# A string without its prefix. An unterminated one ends with its line.
STRING = rf"""(?=["'])(?:{_LONG}|{_AFTER_FORMAT_PREFIX}(?:{_FORMATTED})|{_SHORT}|[^\r\n]++)"""
