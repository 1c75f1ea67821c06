"""What Python and JavaScript add to bracketed literals: keywords, shorthand, concatenation and attributes."""

import keyword

from compactlint.fixes.editor import Editor
from compactlint.fixes.intents import Data
from compactlint.fixes.place import Place, members
from compactlint.fixes.splices import Splice, UncertainError
from compactlint.syntax import ir


class CodeEditor(Editor):
    def append_text(self, sentence: str) -> list[Splice]:
        if isinstance(self.node, ir.Binary) and self.node.operator == "+":
            return self.at(self.place.inner(self.node.right)).append_text(sentence)
        return super().append_text(sentence)

    def read_attribute(self, owner: Place, name: str, *, subscript: bool) -> list[Splice]:
        if owner.module is not self.place.module:
            raise UncertainError
        code, dot = self._owner_as_written(owner)
        if subscript and self.lines.source.language.is_python:
            return self.replace_text(f"{code}[{self.writer.value(name, '', has_room=False)}]")
        return self.replace_text(code + dot + name)

    def _owner_as_written(self, owner: Place) -> tuple[str, str]:
        """The owner's code and the dot after it. Its node leaves out `await`, casts and parentheses."""
        access = owner.parent
        if isinstance(access, ir.Attribute) and self.node.span.covers(access.span):
            head = access.span.text.removesuffix(access.name)
            code = head.rstrip().removesuffix(".").removesuffix("?").rstrip()
            return code, head[len(code) :]
        if isinstance(access, ir.Index) and access.owner is owner.node and self.node.span.covers(access.span):
            head = self.text[access.span.start : self.text.rindex("[", 0, access.key.span.start)]
            return head.removesuffix("?."), "?." if head.endswith("?.") else "."
        if isinstance(owner.node, ir.Name | ir.Attribute | ir.Index):
            return owner.node.span.text, "."
        raise UncertainError  # a call would be made twice, or lose its `await`


class PythonEditor(CodeEditor):
    def add_entries(self, entries: dict[str, Data]) -> list[Splice]:
        if not isinstance(self.node, ir.Call):
            return super().add_entries(entries)
        match members(self.node):
            case [ir.Comprehension()]:
                raise UncertainError  # a lone generator borrows the call's parentheses
        new = [self.new_value(data, _keyword(name) + self._equals(self.node)) for name, data in entries.items()]
        if self.node.keywords and isinstance(rest := self.node.keywords[-1], ir.Spread):
            return self.brackets().add_before(rest.value, new)
        return self.brackets().append(new)

    def _equals(self, call: ir.Call) -> str:
        keys = [pair.key for pair in call.keywords if isinstance(pair, ir.Pair)]
        return " = " if keys and self.text.startswith(" = ", keys[-1].span.end) else "="

    def renamed(self, pair: ir.Pair, name: str) -> str:
        return _keyword(name) if isinstance(self.place.parent, ir.Call) else super().renamed(pair, name)


class ScriptEditor(CodeEditor):
    def add_entries(self, entries: dict[str, Data]) -> list[Splice]:
        if isinstance(self.node, ir.Call):
            raise UncertainError  # there are no keyword arguments
        return super().add_entries(entries)

    def replace_text(self, code: str) -> list[Splice]:
        parent = self.place.parent
        if isinstance(parent, ir.Pair) and _is_shorthand(parent):
            code = parent.key.span.text + self.style.colon + code
        elif code.startswith("{") and self.text[: self.node.span.start].rstrip().endswith("=>"):
            code = f"({code})"  # or it would be the function's body
        return super().replace_text(code)

    def renamed(self, pair: ir.Pair, name: str) -> str:
        key = super().renamed(pair, name)
        return key + self.style.colon + pair.value.span.text if _is_shorthand(pair) else key


def _is_shorthand(pair: ir.Pair) -> bool:
    return pair.key.span == pair.value.span


def _keyword(name: str) -> str:
    if not name.isidentifier() or keyword.iskeyword(name):
        raise UncertainError
    return name
