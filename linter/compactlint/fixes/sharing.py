"""Tells whether a named value serves one option alone, so that changing it changes nothing else."""

from collections.abc import Callable, Iterator

from compactlint.analysis import outline
from compactlint.fixes.place import Place, place_of
from compactlint.syntax import ir
from compactlint.syntax.source import Span
from compactlint.syntax.words import occurrences


def serves_only(literal: Place, option: Span, modules_naming: Callable[[str], list[ir.Module]]) -> bool:
    """Whether the literal has a name that the option reads, and nothing else does."""
    binding = _binding(literal)
    match binding.node:
        case ir.Assign(target=target) | ir.Default(target=target) | ir.Parameter(target=target):
            name, is_member = outline.last_name(target), not isinstance(target, ir.Name)
        case ir.Pair(key=ir.Constant(value=str(name))):
            is_member = True
        case _:
            return False
    if not name:
        return False
    if binding.function and not is_member:
        scopes = [(binding.module, binding.scope)]
    else:
        scopes = [(module, outline.whole(module)) for module in modules_naming(name)]
    others = _other_sections(binding)
    reads = [
        word
        for module, scope in scopes
        for word in occurrences(name, scope)
        if _is_read(place_of(module, word).path, name, others, is_member=is_member)
    ]
    return bool(reads) and all(map(option.covers, reads))


def _binding(literal: Place) -> Place:
    """What names a literal, past fallbacks and calls such as `int(os.getenv(…))` and `Field(default=…)`."""
    place = literal
    while place.parent:
        place = place.outer
        is_keyword = isinstance(place.node, ir.Pair) and isinstance(place.parent, ir.Call)
        if not is_keyword and not isinstance(place.node, ir.Call | ir.Logical):
            break
    return place


def _other_sections(binding: Place) -> set[str]:
    """The keys beside the section that holds an entry. The same key under one of them is another value."""
    match binding.path[-4:]:
        case (ir.Mapping(entries=sections), ir.Pair() as own, ir.Mapping(), ir.Pair()):
            return set(_keys(section for section in sections if section is not own))
    return set()


def _keys(entries: Iterator[ir.Node]) -> Iterator[str]:
    for entry in entries:
        if isinstance(entry, ir.Pair) and isinstance(entry.key, ir.Constant):
            yield str(entry.key.value)


def _is_read(path: tuple[ir.Node, ...], name: str, other_sections: set[str], *, is_member: bool) -> bool:
    """Whether the word at the end of a path may read the value."""
    match path:
        case [*_, ir.Assign(target=target) | ir.Default(target=target) | ir.Parameter(target=target), node] if (
            node is target
        ):
            return False
        case [*_, ir.Assign(target=ir.Mapping() as pattern, value=ir.Node() as owner), mapping, ir.Pair(), _] if (
            mapping is pattern
        ):
            return outline.last_name(owner) not in other_sections
        case [*_, ir.Attribute(owner=owner)] | [*_, ir.Index(owner=owner), ir.Constant()]:
            return outline.last_name(owner) not in other_sections
        case [*_, ir.Pair(key=key, value=value), node] if node is key:
            return not is_member and isinstance(value, ir.Name) and value.span == key.span
        case [*_, ir.Call(), ir.Constant(value=text)]:
            return text == name  # as in `config.get("name")`
        case [*_, ir.Name()]:
            return not is_member
    return False
