"""The way in to the front ends. Each is imported when first needed, since parsers are slow to load."""

from compactlint.base.families import JAVASCRIPT, PYTHON
from compactlint.base.source import Language, Source, Span
from compactlint.syntax import ir


def parse(source: Source) -> ir.Module:
    """A source's tree. Text that does not parse is opaque, and is listed in the module's `errors`.

    Raises `UnreadableError` for a data file that nests too deep or has too many aliases.
    In code, only the part that is too deep is an error.
    """
    if source.family is PYTHON:
        from compactlint.syntax.python.module import lower
    elif source.family is JAVASCRIPT:
        from compactlint.syntax.javascript.module import lower
    elif source.language is Language.YAML:
        from compactlint.syntax.data.yaml import lower
    elif source.language is Language.TOML:
        from compactlint.syntax.data.toml import lower
    else:
        from compactlint.syntax.data.json import lower
    return lower(source)


def comments(source: Source) -> list[Span]:
    """Every comment, in order, with its delimiters and without its line end."""
    if source.family is PYTHON:
        from compactlint.syntax.python.outline import find_comments
    elif source.family is JAVASCRIPT:
        from compactlint.syntax.javascript.tree import find_comments
    elif source.language is Language.YAML:
        from compactlint.syntax.data.yaml import find_comments
    elif source.language is Language.TOML:
        from compactlint.syntax.data.toml import find_comments
    else:
        from compactlint.syntax.data.json import find_comments
    return find_comments(source)


def is_templated(source: Source) -> bool:
    """Whether this is a Helm or Jinja template, which is YAML only once it has been rendered."""
    if source.language is not Language.YAML:
        return False
    from compactlint.syntax.data.yaml import has_markup

    return has_markup(source)
