"""Judges a remedy by who else reads what it changes."""

from collections.abc import Callable, Collection, Iterator
from typing import TypeAlias

from msgspec.structs import replace

from compactlint.base import intents
from compactlint.base.families import DATA, JAVASCRIPT, PYTHON
from compactlint.base.intents import Intent, Remedy, Role
from compactlint.base.source import Span
from compactlint.fixes.place import Place, is_string, locate, place_of, value_at
from compactlint.fixes.safety import known_calls
from compactlint.fixes.safety.changes import Effect, Path, Reading, Step, Subject, key_of
from compactlint.fixes.safety.escapes import Escapes
from compactlint.fixes.safety.references import References
from compactlint.fixes.safety.spreads import Spreads
from compactlint.fixes.safety.types import uses_stable_types
from compactlint.fixes.splices import UncertainError
from compactlint.semantic import outline
from compactlint.semantic.program import Program
from compactlint.syntax import ir
from compactlint.syntax.words import occurrences

ModuleOf: TypeAlias = Callable[[str], ir.Module | None]
_POSITIONS = frozenset({Step.ELEMENT})


def judged(remedy: Remedy, requests: Collection[Span], module_of: ModuleOf, program: Program) -> Remedy | None:
    """The remedy, safe only if nothing but these requests reads what it changes. None if it could break a reader."""
    judge, kept, is_safe = _Judge(requests, module_of, program), [], remedy.is_safe
    try:
        for intent in remedy.intents:
            reading = judge.reading_of(intent)
            if reading is Reading.DEPENDED_ON:
                return None
            is_safe &= reading <= Reading.ENCODED
            # The SDK's own objects do for the next request, but whoever else gets them may need plain data.
            takes_objects = isinstance(intent, intents.ReadVariable) and reading is Reading.SENT
            kept.append(replace(intent, to_data="") if takes_objects else intent)
    except UncertainError:
        return None
    return Remedy(remedy.title, tuple(kept), is_safe)


class _Judge:
    def __init__(self, requests: Collection[Span], module_of: ModuleOf, program: Program) -> None:
        self._requests = requests
        self._module_of = module_of
        self._program = program

    def reading_of(self, intent: Intent) -> Reading:
        match intent:
            case intents.SetKey(container, key):
                return self._new_key(locate(self._module(container), container, ir.Mapping | ir.Call), key)
            case intents.RenameKey(key, name):
                place = locate(self._module(key), key)
                return self._new_key(place.outer.outer, name, instead_of=key_of(place.node))
            case intents.ReplaceValue(target, value):
                place = self._value(target)
                is_respelt = is_string(place.node) and isinstance(value, str)
                return self._trace(Subject(place, Effect.RESHAPES, changes_type=not is_respelt))
            case intents.ReplaceName(string) | intents.AppendText(string):
                return self._trace(Subject(self._value(string), Effect.EXTENDS))
            case intents.SetNumber(number, option):
                return self._trace(Subject(self._value(number), Effect.RENUMBERS, option=option))
            case intents.AddElement(sequence, _, first):
                place = locate(self._module(sequence), sequence, ir.Sequence)
                return self._trace(Subject(place, Effect.RESHAPES if first else Effect.EXTENDS, _POSITIONS))
            case intents.MoveFirst(element):
                return self._trace(Subject(self._value(element).outer, Effect.RESHAPES, _POSITIONS))
            case intents.Prepend(element):
                return self._prepended(self._value(element).outer)
            case intents.ReadVariable(target, role=role):
                return self._new_turn(self._value(target), role)
            case intents.ReadAttribute(target):
                return Reading.DEPENDED_ON if uses_stable_types(self._program, target.source) else Reading.UNSEEN
        return Reading.SENT

    def _new_key(self, container: Place, key: str, instead_of: str | Step | None = None) -> Reading:
        if Spreads(References(self._program), key).may_bring_key(container):
            return Reading.DEPENDED_ON  # it would be given twice, or replace what a caller passed
        effect, keys = (Effect.RESHAPES, {key, instead_of}) if instead_of else (Effect.EXTENDS, {key})
        subject = Subject(container, effect, frozenset(keys), changes_type=True)
        if not isinstance(container.node, ir.Call):
            return self._trace(subject)
        return self._trace(subject, lambda escapes, call, path: known_calls.passed(escapes, call, None, path))

    def _prepended(self, call: Place) -> Reading:
        match call.node:
            case ir.Call(callee=ir.Attribute(owner=owner) as method):
                return self._trace(Subject(call.inner(method, owner), Effect.RESHAPES, _POSITIONS), Escapes.share)
        raise UncertainError

    def _new_turn(self, target: Place, role: Role) -> Reading:
        is_content = role is Role.VALUE and isinstance(target.parent, ir.Pair)
        keys: frozenset[str | Step] = frozenset(() if is_content else ["content"])
        return self._trace(Subject(target, Effect.RESHAPES, keys, changes_type=True))

    def _trace(self, subject: Subject, start: Callable[[Escapes, Place, Path], None] = Escapes.follow) -> Reading:
        escapes, place = Escapes(self._program, subject, self._requests), subject.place
        if place.module.source.family is DATA:
            escapes.note(Reading.UNSEEN)  # any program may open the file
            for loader, path in self._loaders(place):
                escapes.follow(loader, path)
        else:
            start(escapes, place, ())
        reading = escapes.worst_reading()
        return Reading.DEPENDED_ON if reading is Reading.LOST and subject.effect is Effect.RESHAPES else reading

    def _loaders(self, place: Place) -> Iterator[tuple[Place, Path]]:
        """The strings and imports that name a data file, each with the way from there to a place in it."""
        path: Path = tuple(
            key_of(node.key) if isinstance(node, ir.Pair) else Step.ELEMENT
            for node in place.path[:-1]
            if isinstance(node, ir.Pair | ir.Sequence)
        )
        files, name = self._program.files, place.module.source.path.rpartition("/")[2]
        loaders = (one for family in (PYTHON, JAVASCRIPT) for one in files.containing(name, files.root, family=family))
        for module in filter(None, map(files.module, loaders)):
            for word in occurrences(name, outline.whole(module)):
                yield from _loaded_at(place_of(module, word), path, References(self._program))

    def _module(self, span: Span) -> ir.Module:
        if (module := self._module_of(span.source.path)) is None:
            raise UncertainError
        return module

    def _value(self, span: Span) -> Place:
        return value_at(self._module(span), span)


def _loaded_at(place: Place, path: Path, references: References) -> Iterator[tuple[Place, Path]]:
    match place.path[-2:]:
        case (*_, ir.Import(alias=alias, member=member)) if member in (None, "default", *path[:1]):
            inner = path if member in (None, "default") else path[1:]
            yield from ((use, inner) for use in references.uses(references.variable_at(place, alias)))
        case (ir.Call() as call, _) if outline.required(call):
            yield place.outer, path
        case (*_, ir.Constant()):
            yield place, (Step.TEXT, *path)
