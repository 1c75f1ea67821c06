"""Turns a remedy's intents into text edits."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from types import UnionType

from compactlint.base import intents
from compactlint.base.families import JAVASCRIPT, PYTHON
from compactlint.base.finding import Fix, TextEdit
from compactlint.base.intents import Data, Remedy
from compactlint.base.source import Language, Source, Span
from compactlint.fixes.code_editor import JavaScriptEditor, PythonEditor
from compactlint.fixes.editor import Editor
from compactlint.fixes.place import Place, locate, members, value_at
from compactlint.fixes.rewrites import join_text, prepend, read_variable
from compactlint.fixes.splices import Splice, UncertainError
from compactlint.fixes.toml_editor import TomlEditor
from compactlint.fixes.yaml_editor import YamlEditor
from compactlint.syntax import ir
from compactlint.syntax.ir import ModuleOf
from compactlint.syntax.navigation import walk

# A log records what was sent, so JSON Lines has no editor.
_EDITORS: dict[Language, type[Editor]] = {
    **{language: PythonEditor for language in Language if language.family is PYTHON},
    **{language: JavaScriptEditor for language in Language if language.family is JAVASCRIPT},
    Language.JSON: Editor,
    Language.YAML: YamlEditor,
    Language.TOML: TomlEditor,
}


def plan(remedy: Remedy, module_of: ModuleOf) -> Fix | None:
    """None when the place for any of the intents is not certain."""
    planner = _Planner(module_of)
    by_source: dict[Source, set[Splice]] = defaultdict(set)
    try:
        for span, splices in planner.splices(remedy):
            by_source[span.source].update(splices)
        for read in (intent.read for intent in remedy.intents if isinstance(intent, intents.JoinText)):
            is_gone = any(splice.start <= read.start and read.end <= splice.end for splice in by_source[read.source])
            if not is_gone:
                by_source[read.source].update(join_text(planner.editor_at(read)))
    except UncertainError:
        return None
    edits = []
    for source, unordered in by_source.items():
        ordered = sorted(splice for splice in unordered if source.text[splice.start : splice.end] != splice.content)
        if any(later.start < earlier.end or later.start == earlier.start for earlier, later in pairwise(ordered)):
            return None  # they overlap, or their order is open
        edits += [TextEdit(source.locate(start, end), content) for start, end, content in ordered]
    return Fix(remedy.title, remedy.is_safe, tuple(edits)) if edits else None


class _Planner:
    def __init__(self, module_of: ModuleOf) -> None:
        self._module_of = module_of

    def editor_at(self, value: Span) -> Editor:
        return _editor(self._value_at(value))

    def splices(self, remedy: Remedy) -> Iterator[tuple[Span, list[Splice]]]:
        # Additions to one container are made together, since they share its commas.
        entries: dict[Span, dict[str, Data]] = defaultdict(dict)
        elements: dict[tuple[Span, bool], list[Data]] = defaultdict(list)
        for intent in remedy.intents:
            match intent:
                case intents.SetKey(container, key, value):
                    entries[container][key] = value
                case intents.AddElement(sequence, value, first):
                    if value not in elements[sequence, first]:
                        elements[sequence, first].append(value)
                case intents.RenameKey(key, name):
                    yield key, self._rename_key(key, name)
                case intents.ReplaceValue(target, value):
                    yield target, self.editor_at(target).replace(value)
                case intents.ReplaceName(string, old, new):
                    yield string, self.editor_at(string).replace_name(old, new)
                case intents.SetNumber(number, _, value):
                    yield number, self._set_number(number, value)
                case intents.Prepend(element):
                    yield element, prepend(self._locate(element))
                case intents.ReadVariable(target, variable):
                    yield target, read_variable(self.editor_at(target), self._locate(variable), intent)
                case intents.MoveFirst(element):
                    yield element, self._move_first(element)
                case intents.AppendText(string, text):
                    yield string, self.editor_at(string).append_text(text.strip())
                case intents.ReadAttribute(target, owner, name, subscript):
                    editor = self.editor_at(target)
                    yield target, editor.read_attribute(self._value_at(owner), name, subscript=subscript)
        for container, keys in entries.items():
            yield container, _editor(self._locate(container, ir.Mapping | ir.Call)).set_keys(keys)
        for (sequence, first), values in elements.items():
            yield sequence, _editor(self._locate(sequence, ir.Sequence)).add_elements(values, first=first)

    def _module(self, span: Span) -> ir.Module:
        module = self._module_of(span.source.path) if span.source.language in _EDITORS else None
        if module is None:
            raise UncertainError
        return module

    def _locate(self, span: Span, kind: type[ir.Node] | UnionType = ir.Node) -> Place:
        return locate(self._module(span), span, kind)

    def _value_at(self, span: Span) -> Place:
        return value_at(self._module(span), span)

    def _set_number(self, number: Span, value: int) -> list[Splice]:
        place = self._value_at(number)
        if not all(isinstance(node, ir.Constant | ir.Binary) for node in walk(place.node)):
            raise UncertainError
        return _editor(place).replace(value)

    def _rename_key(self, key: Span, name: str) -> list[Splice]:
        place = self._locate(key).outer
        if not isinstance(place.node, ir.Pair) or place.node.key.span != key:
            raise UncertainError
        return _editor(place).rename_key(name)

    def _move_first(self, element: Span) -> list[Splice]:
        place = self._value_at(element)
        if not isinstance(place.parent, ir.Sequence):
            raise UncertainError
        return [] if members(place.parent)[0] is place.node else _editor(place.outer).move_first(place.node)


def _editor(place: Place) -> Editor:
    return _EDITORS[place.module.source.language](place)
