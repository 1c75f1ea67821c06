"""Carries out intents on bracketed literals. That is all of JSON; the other syntaxes add to it."""

import re

from compactlint.base.intents import Data
from compactlint.fixes.brackets import Brackets, NewItem
from compactlint.fixes.lines import Lines
from compactlint.fixes.literals import Writer
from compactlint.fixes.place import Place, is_string, members, pair_named
from compactlint.fixes.prose import append_in_quotes, known_text, lead_in
from compactlint.fixes.splices import Splice, UncertainError
from compactlint.syntax import ir


class Editor:
    """Edits the node at one place. Each method raises UncertainError rather than guess."""

    def __init__(self, place: Place) -> None:
        self.place = place
        self.node = place.node
        self.lines = Lines(place.module.source)
        self.text = self.lines.text
        self.writer = Writer(place, self.lines)
        self.style = self.writer.style

    def at(self, place: Place) -> "Editor":
        return type(self)(place)

    def brackets(self) -> Brackets:
        return Brackets(self.node, self.lines, self.style)

    def set_keys(self, entries: dict[str, Data]) -> list[Splice]:
        splices, new = [], {}
        for name, data in entries.items():
            pair = pair_named(self.node, name)
            if pair is None:
                new[name] = data
            elif self.node.span.covers(pair.value.span):
                splices += self.at(self.place.inner(pair, pair.value)).replace(data)
            else:
                raise UncertainError  # the value is written elsewhere, as with a YAML alias
        return splices + (self.add_entries(new) if new else [])

    def add_entries(self, entries: dict[str, Data]) -> list[Splice]:
        return self.brackets().append([self._new_entry(name, data) for name, data in entries.items()])

    def _new_entry(self, name: str, data: Data) -> NewItem:
        return lambda indent, has_room: self.writer.entry(name, data, indent, has_room=has_room)

    def add_elements(self, elements: list[Data], *, first: bool) -> list[Splice]:
        new = [self.new_value(data) for data in elements]
        return self.brackets().add_before(None, new) if first else self.brackets().append(new)

    def new_value(self, data: Data, label: str = "") -> NewItem:
        return lambda indent, has_room: label + self.writer.value(data, indent, has_room=has_room)

    def move_first(self, element: ir.Node) -> list[Splice]:
        return self.brackets().move_first(element)

    def replace(self, data: Data) -> list[Splice]:
        start = self.node.span.start
        holder = self.place.parent if isinstance(self.place.parent, ir.Pair) else self.node
        has_room = self.lines.is_first(holder.span.start)
        return self.replace_text(self.writer.value(data, self.lines.indent(start), has_room=has_room))

    def replace_name(self, old: str, new: str) -> list[Splice]:
        name = re.compile(rf"(?<![^\s,]){re.escape(old)}(?![^\s,])")
        if not isinstance(self.node, ir.Constant) or not name.search(str(self.node.value)):
            raise UncertainError
        return self.replace(name.sub(lambda _: new, str(self.node.value)))

    def replace_text(self, code: str) -> list[Splice]:
        return [Splice(self.node.span.start, self.node.span.end, code)]

    def rename_key(self, name: str) -> list[Splice]:
        """This editor's node is the pair."""
        if not isinstance(self.node, ir.Pair) or pair_named(self.place.outer.node, name):
            raise UncertainError
        key = self.node.key
        if not isinstance(key, ir.Constant):
            raise UncertainError
        return [Splice(key.span.start, key.span.end, self.renamed(self.node, name))]

    def renamed(self, pair: ir.Pair, name: str) -> str:
        quote = pair.key.span.text[-1]
        return self.writer.key(name, quote if quote in "\"'" else "")

    def append_text(self, sentence: str) -> list[Splice]:
        if isinstance(self.node, ir.Sequence):
            return self.add_elements([self._as_next_piece(sentence)], first=False)
        if not is_string(self.node):
            raise UncertainError
        splice = append_in_quotes(self.node, sentence, self.lines)
        return [splice] if splice else self.rewrite_with(sentence)

    def rewrite_with(self, sentence: str) -> list[Splice]:
        """Spell a string anew, when its present form cannot hold the sentence."""
        if not isinstance(self.node, ir.Constant):
            raise UncertainError
        old = known_text(self.node)
        kept = old.rstrip()
        return self.replace(kept + lead_in(old, sentence) + sentence + old[len(kept) :])

    def _as_next_piece(self, sentence: str) -> str:
        """Pieces that are joined with nothing between them have to bring their own space."""
        pieces = members(self.node)
        for node in self.place.path[-3:-1]:
            match node:
                case (
                    ir.Call(callee=ir.Attribute(owner=ir.Constant(value=""), name="join"))
                    | ir.Call(callee=ir.Attribute(name="join"), arguments=(ir.Constant(value=""),))
                ) if pieces and not known_text(pieces[-1])[-1:].isspace():
                    return lead_in(known_text(pieces[-1]), sentence) + sentence
        return sentence

    def read_attribute(self, owner: Place, name: str, *, subscript: bool) -> list[Splice]:
        raise UncertainError  # data has no attributes
