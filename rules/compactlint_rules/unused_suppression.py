from collections.abc import Iterator

from compactlint.base.finding import Severity
from compactlint.base.registry import rule_names
from compactlint.base.rule import Fault, rule
from compactlint.suppressions.comments import Directive
from compactlint.workspace.spelling import nearest


@rule("unused-suppression", Severity.WARNING, subject="file")
def check(directive: Directive) -> Iterator[Fault]:
    """An ignore comment silences nothing, or names no known rule.

    ## What it finds

    A rule's name in a `compactlint: ignore[…]` comment when that rule ran and found nothing there, a name that is no
    rule's, and a comment without a name. A comment applies to the line that it trails, or else to the line below it.

    ## Why it matters

    A dead comment tells readers about a fault that is gone, and hides the next one to appear on that line.

    ## Bad

    ```python
    # compactlint: ignore[trigger-near-window] replays only
    COMPACT = {"type": "compact_20260112", "trigger": {"type": "input_tokens", "value": 100_000}}
    ```

    ## Good

    ```python
    COMPACT = {"type": "compact_20260112", "trigger": {"type": "input_tokens", "value": 100_000}}
    ```
    """
    name = directive.rule
    if not name:
        message, advice = "This ignore comment names no rule", "Name the rule: `compactlint: ignore[rule-name] reason`."
    elif name not in rule_names():
        meant = nearest(name, rule_names())
        message = f"This ignore comment names `{name}`, which is not a rule"
        advice = f"Did you mean `{meant}`?" if meant else "Remove it; `compactlint explain` lists the rules."
    else:
        message = f"This ignore comment silences nothing: its line has no `{name}` finding"
        advice = "Remove it, or move it to the line of the finding."
    yield Fault(directive.span, message, help=advice)
