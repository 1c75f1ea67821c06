"""Just enough of Python's lexical grammar to step over strings and comments."""

COMMENT = r"#[^\r\n]*+"
ESCAPE = r"\\(?:\r\n|[\s\S])"


def _strings(special: str, between: str) -> str:
    """The four kinds of quotes, around plain text and whatever `between` matches at a special character."""
    long = (
        rf"{quote}{{3}}(?:[^{quote}{special}]++|{between}|{quote}(?!{quote}{quote}))*+{quote}{{3}}" for quote in "\"'"
    )
    short = (rf"{quote}(?!{quote}{quote})(?:[^{quote}{special}\r\n]++|{between})*+{quote}" for quote in "\"'")
    return "|".join((*long, *short))


_PLAIN = _strings(r"\\", ESCAPE)
# Since Python 3.12 a replacement field may hold line ends, and its own string's kind of quote.
_FIELD = rf"""\{{(?:[^{{}}"']++|{_PLAIN}|\{{[^{{}}]*+\}})*+\}}"""
_FORMATTED = _strings(r"\\{", rf"\\(?:\r\n|[^{{])?|\{{\{{|{_FIELD}")
_AFTER_FORMAT_PREFIX = r"(?:(?<=\b[fFtT])|(?<=\b[fFtT][rR]|\b[rR][fFtT]))"

# A string without its prefix. An unterminated one ends with its line.
STRING = rf"""(?=["'])(?:{_AFTER_FORMAT_PREFIX}(?:{_FORMATTED})|{_PLAIN}|[^\r\n]++)"""
