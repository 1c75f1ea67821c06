"""Evidence from connected code, for when a trail ends at a store or an interface."""

from collections.abc import Iterable, Iterator

from compactlint.base import budgets
from compactlint.base.families import DATA
from compactlint.base.source import Source, Span
from compactlint.flow.blocks import BLOCK_TYPE
from compactlint.interp.machine import Machine
from compactlint.semantic import outline
from compactlint.spec.features import Feature
from compactlint.spec.turns import CONTENT_KEYS
from compactlint.syntax import ir
from compactlint.syntax.navigation import path_to
from compactlint.syntax.words import occurrences


class Neighbours:
    """The files of a run, and those within two imports of them."""

    def __init__(self, machine: Machine, request: Source) -> None:
        self._machine = machine
        self._request = request

    def _holding(self, word: str) -> Iterator[ir.Module]:
        """The files in which a word occurs, nearest first."""
        program, request = self._machine.program, self._request
        if request.language.family is DATA:
            return
        running = {request.path, *(function.span.source.path for function in self._machine.entered)}
        holders = program.holding(word, request)
        imported = {path for own in running for path in program.imported_by(own)}
        naming = {path for own in running for path in program.naming(own, request)}
        likely = sorted(holders, key=lambda path: (path not in running, path not in imported, path not in naming))
        for path in likely:
            if len(likely) > budgets.FILES and not (path in running or path in imported or path in naming):
                return
            is_near = path in running or path in imported or program.are_connected(path, request.path)
            if is_near and (module := program.files.module(path)):
                yield module

    def _constants(self, text: str) -> Iterator[list[ir.Node]]:
        """The nodes down to each string constant that is this text."""
        for module in self._holding(text):
            for place in occurrences(text, outline.whole(module)):
                if module.source.text[place.start - 1] in "'\"`":
                    path = path_to(module.body, place)
                    if path and isinstance(path[-1], ir.Constant) and path[-1].value == text:
                        yield path

    def test_for(self, text: str) -> bool:
        """Whether any of the code compares something with this text, or keeps it in a constant for that."""
        tests = (ir.Compare, ir.Case, ir.Assign)
        return any(isinstance(node, tests) for path in self._constants(text) for node in path[-2:])

    def external_turn(self) -> Span | None:
        """A place that the run did not reach, where an assistant turn is made from something other than a literal."""
        reached = {made.span for made in self._machine.built}
        return next((span for span, _ in self._computed("assistant") if span not in reached), None)

    def unsigned_block(self) -> Span | None:
        """A compaction block that is written out with no signature. Only threshold compaction makes such blocks."""
        if next(self._constants(Feature.COMPACT.type), None):
            return None
        return next((span for span, keys in self._computed(BLOCK_TYPE) if keys == {"type", "content"}), None)

    def _computed(self, text: str) -> Iterator[tuple[Span, set[object]]]:
        """The mappings that hold this text beside content that is no literal, each with its keys."""
        for path in self._constants(text):
            match path[-3:]:
                case [ir.Mapping(entries=entries) | ir.Call(keywords=entries) as made, ir.Pair(), _]:
                    if _has_computed_content(entries):
                        yield made.span, set(map(_key_of, entries))


def _key_of(entry: ir.Node) -> object:
    return entry.key.value if isinstance(entry, ir.Pair) and isinstance(entry.key, ir.Constant) else entry


def _has_computed_content(entries: Iterable[ir.Node]) -> bool:
    for pair in entries:
        match pair:
            case ir.Pair(key=ir.Constant(value=key), value=content) if key in CONTENT_KEYS:
                return not isinstance(content, ir.Constant)
    return False
