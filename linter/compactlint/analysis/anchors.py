"""Names a place in a way that survives moved lines and reformatting."""

from compactlint.base.source import Span
from compactlint.semantic import outline
from compactlint.syntax import ir
from compactlint.syntax.navigation import path_to


def anchor_of(module: ir.Module, span: Span) -> str:
    """The definitions, variables, calls and keys around a span, outermost first."""
    steps: list[str] = []
    for node in path_to(module.body, span):
        if isinstance(node, ir.Assign):
            step = outline.last_name(node.target)
        elif isinstance(node, ir.Pair) and isinstance(node.key, ir.Constant):
            step = str(node.key.value)
        else:
            step = f"{outline.last_name(node)}()" if isinstance(node, ir.Call) else ""
        if step.strip("()"):
            steps.append(step[:60])
    return " > ".join(steps)
