"""Which variables a statement may change, told without running it."""

from collections.abc import Iterator

from compactlint.semantic.index import MUTATORS, summary_of
from compactlint.semantic.outline import last_name, root_name, statements
from compactlint.syntax import ir


def target_names(target: ir.Node) -> Iterator[str]:
    match target:
        case ir.Sequence(items=parts) | ir.Mapping(entries=parts):
            for part in parts:
                yield from target_names(part)
        case ir.Pair(value=inner) | ir.Spread(value=inner) | ir.Default(target=inner):
            yield from target_names(inner)
        case _ if name := root_name(target):
            yield name


def changed_names(statement: ir.Node) -> Iterator[str]:
    """The variables that a statement binds, or whose contents it may change."""
    for node in statements((statement,)):
        match node:
            case ir.Assign(target=target) | ir.Delete(target=target) | ir.For(target=target):
                yield from target_names(target)
            case ir.Import(alias=alias):
                yield alias
            case ir.Call(arguments=arguments) if node is statement:
                yield from (argument.name for argument in arguments if isinstance(argument, ir.Name))
        if isinstance(node, ir.For) or (isinstance(node, ir.Call) and _changes_in_place(node)):
            yield from (root for root, _ in summary_of(node).changes)


def _changes_in_place(call: ir.Call) -> bool:
    """A callback that is handed to anything else runs later, if at all."""
    return last_name(call) in (*MUTATORS, "forEach") or not any(
        isinstance(argument, ir.Function) for argument in call.arguments
    )


def methods_called(statement: ir.Node) -> Iterator[tuple[str, str]]:
    """The variable and each method of a chain of calls, such as `plan.with_beta(…).done()`."""
    chain, root = statement, root_name(statement)
    while root and isinstance(chain, ir.Call) and isinstance(chain.callee, ir.Attribute):
        yield root, chain.callee.name
        chain = chain.callee.owner
