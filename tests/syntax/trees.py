"""Ways to look at a lowered tree."""

from compactlint.syntax import ir
from compactlint.syntax.decode import decode
from compactlint.syntax.navigation import children
from compactlint.syntax.parse import parse

_PLAIN_VALUES = (None, (), False, "", "plain", ir.Binding.FUNCTION)


def read(name, text):
    return decode(f"/project/{name}", text.encode())


def lower(name, text):
    return parse(read(name, text))


def walk(module):
    """Every node, with each function and class loaded."""
    pending, nodes = list(reversed(module.body)), []
    while pending:
        nodes.append(pending.pop())
        pending += reversed(list(children(nodes[-1])))
    return nodes


def texts(module, kind):
    return [node.span.text for node in walk(module) if isinstance(node, kind)]


def show(item):
    """A tree on one line, without its spans and the fields that are empty."""
    match item:
        case ir.Module():
            return "; ".join(map(show, item.body))
        case ir.Name():
            return item.name
        case ir.Constant():
            return repr(item.value)
        case ir.Function() | ir.Class():
            return f"{type(item).__name__}({' '.join(filter(None, [item.name, _fields(item.parts)]))})"
        case ir.Node():
            return f"{type(item).__name__}({_fields(item)})"
        case tuple():
            return f"[{', '.join(map(show, item))}]"
        case ir.Binding():
            return item.name
    return str(item)


def _fields(record):
    values = (getattr(record, name) for name in record.__struct_fields__ if name not in ("span", "declared"))
    return " ".join(show(value) for value in values if value not in _PLAIN_VALUES)


def plain(node):
    """The Python value of a data file's tree, with `...` for what is unknown."""
    match node:
        case ir.Constant():
            return node.value
        case ir.Sequence():
            return [plain(item) for item in node.items]
        case ir.Mapping():
            result = {}
            for entry in node.entries:
                result |= plain(entry.value) if isinstance(entry, ir.Spread) else {entry.key.value: plain(entry.value)}
            return result
    return ...
