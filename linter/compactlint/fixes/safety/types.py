"""Whether declared types would still fit after a fix. Types leave no nodes in the IR, so they are read as text."""

import re

from compactlint.base.families import PYTHON
from compactlint.base.source import Language, Source, Span
from compactlint.fixes.place import Place
from compactlint.fixes.safety.references import Library, References
from compactlint.semantic import outline
from compactlint.semantic.program import Program
from compactlint.syntax import ir
from compactlint.syntax.words import occurrences

_TYPESCRIPT = (Language.TYPESCRIPT, Language.TSX)
_OPEN_TYPES = frozenset(
    {"any", "unknown", "object", "null", "undefined", "void", "None", "const", "readonly"}
    | {"dict", "list", "tuple", "Array", "ReadonlyArray", "Record", "Map", "Readonly", "Partial", "Promise"}
)
_KEY_TYPE = re.compile(r"[\[<]\s*(?:str|string|int|number)\s*,")
_DOTTED_NAME = re.compile(r"[A-Za-z_$][\w$.]*")
_ASSERTION = re.compile(r"(?:\s+as\s+const)?\s+(?P<keyword>satisfies|as)\s+(?P<type>[^;,)}\r\n]+)")
_INDEXED = re.compile(r"""(?<!Literal)\[["']\w+["']\]""")

_JAVASCRIPT_SDK = "@anthropic-ai/"
_STABLE_PYTHON_TYPE = re.compile(r"anthropic\.types\b(?!\.beta| import beta)|from anthropic import .*\btypes\b")
_STABLE_JAVASCRIPT_TYPE = re.compile(r"@anthropic-ai/sdk/resources(?!/beta)")


def asserted_after(value: Span, *keywords: str) -> Span | None:
    """The type of a `satisfies` or an `as` that follows an expression."""
    match = _ASSERTION.match(value.source.text, value.end) if value.source.language in _TYPESCRIPT else None
    return Span(value.source, *match.span("type")) if match and match["keyword"] in keywords else None


class Types:
    """A library's type is taken to admit what that library wants. Any other admits only a new key that it spells."""

    def __init__(self, references: References, new_key: str | None) -> None:
        self._references = references
        self._new_key = new_key
        self._aliases: set[str] = set()

    def admits_change(self, declared: Span, module: ir.Module) -> bool:
        text = _KEY_TYPE.sub(" ", _INDEXED.sub("", declared.text))
        if "{" in text:
            return self._spells_key(declared)
        return all(self._admits(name, module) for name in set(_DOTTED_NAME.findall(text)) - _OPEN_TYPES)

    def _admits(self, name: str, module: ir.Module) -> bool:
        whole, first = outline.whole(module), name.partition(".")[0]
        if alias := re.search(rf"\btype {re.escape(name)}\s*=\s*([^;{{\r\n]+)[;\r\n]", whole.text):
            return self._admits_alias(name, Span(module.source, *alias.span(1)), module)
        for found in self._references.definitions(Place(module, (ir.Name(whole, first),))):
            match found:
                case Library(name=library) if library != first or first != name:
                    is_stable = library.startswith(_JAVASCRIPT_SDK) and "Beta" not in library + name
                    admits = not is_stable and not name.endswith("Literal")
                case Library():  # a built-in type, or an alias of an object type
                    admits = self._spells_key(whole)
                case Place(node=ir.Index() | ir.Binary() as node):
                    admits = self._admits_alias(name, node.span, found.module)
                case _:
                    admits = self._spells_key(outline.whole(found if isinstance(found, ir.Module) else found.module))
            if not admits:
                return False
        return True

    def _admits_alias(self, name: str, meaning: Span, module: ir.Module) -> bool:
        is_known = name in self._aliases
        self._aliases.add(name)
        return is_known or self.admits_change(meaning, module)

    def _spells_key(self, within: Span) -> bool:
        return self._new_key is not None and bool(occurrences(self._new_key, within))


def is_inferred_from(literal: Place) -> bool:
    """Whether TypeScript takes a list's type from the elements that it starts with."""
    match literal.path[-2:]:
        case (ir.Assign(declared=None), ir.Sequence(items=items)) if literal.module.source.language in _TYPESCRIPT:
            return any(isinstance(item, ir.Mapping) for item in items) and not asserted_after(literal.node.span, "as")
    return False


def uses_stable_types(program: Program, near: Source) -> bool:
    """Whether any file names the SDK's classes for the non-beta methods, which a beta reply is no instance of."""
    files, family = program.files, near.family
    paths = [
        one
        for skipped in (False, True)
        for one in files.containing("anthropic", files.root, family=family, skipped=skipped)
    ]
    return any(module is None or _names_stable_type(module) for module in map(files.module, paths))


def _names_stable_type(module: ir.Module) -> bool:
    text = module.source.text
    if module.source.family is PYTHON:
        return bool(_STABLE_PYTHON_TYPE.search(text))
    imports = (node for node in outline.statements(module.body) if isinstance(node, ir.Import))
    clients = (re.escape(node.alias) for node in imports if node.module.startswith(_JAVASCRIPT_SDK))
    is_named = any(re.search(rf"\b{client}\.(?!Beta|\w*Error\b)[A-Z]", text) for client in clients)
    return is_named or bool(_STABLE_JAVASCRIPT_TYPE.search(text))
