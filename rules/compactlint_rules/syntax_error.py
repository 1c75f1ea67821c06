from collections.abc import Iterator

from compactlint.base.finding import Severity
from compactlint.base.rule import Fault, rule
from compactlint.base.source import ParseError


@rule("syntax-error", Severity.WARNING, subject="file")
def check(error: ParseError) -> Iterator[Fault]:
    """Code that mentions a feature, or uses a config, cannot be read or parsed.

    ## What it finds

    A file that cannot be decoded or parsed, when the error covers a mention of compaction or context editing, or a use
    of a name that leads to one. An error elsewhere only makes that part of the file unknown. Notebook magics are not
    errors, and a templated YAML file is counted as skipped.

    ## Why it matters

    The requests there were not checked, so the other rules' silence about them means nothing.

    ## Bad

    ```python
    EDITS = [{"type": "compact_20260112"]
    ```

    ## Good

    ```python
    EDITS = [{"type": "compact_20260112"}]
    ```
    """
    yield Fault(
        error.span,
        f"Cannot read this {error.span.source.language.value} file: {error.reason}",
        cost="That part deals with compaction or context editing, and was not checked.",
        help="Mend the file, or list it under `exclude` in the settings.",
    )
