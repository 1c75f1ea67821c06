"""What Python and JavaScript add to bracketed literals: keywords, shorthand, concatenation and attributes."""

import keyword
import re

from compactlint.base.families import PYTHON
from compactlint.base.intents import Data
from compactlint.fixes.editor import Editor
from compactlint.fixes.place import Place, members
from compactlint.fixes.prose import known_text, lead_in
from compactlint.fixes.splices import Splice, UncertainError
from compactlint.fixes.strings import quoted
from compactlint.syntax import ir

_PLAIN_STRING = re.compile(r""""[^"\\]*"|'[^'\\]*'""")


class CodeEditor(Editor):
    def append_text(self, sentence: str) -> list[Splice]:
        if path := _path_to_ending(self.node):
            return self.at(self.place.inner(*path)).append_text(sentence)
        return super().append_text(sentence)

    def read_attribute(self, owner: Place, name: str, *, subscript: bool) -> list[Splice]:
        if owner.module is not self.place.module:
            raise UncertainError
        code, dot = self._owner_as_written(owner)
        if subscript and self.lines.source.family is PYTHON:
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
    def append_text(self, sentence: str) -> list[Splice]:
        """A string that would outgrow its line gets a second piece, in parentheses."""
        lines, start, end = self.lines, self.node.span.start, self.node.span.end
        is_plain = _PLAIN_STRING.fullmatch(self.node.span.text) and isinstance(self.place.parent, ir.Pair | ir.Assign)
        fits = lines.end(end) - lines.start(start) + len(sentence) < self.style.width
        if self.text[start - 1 : start] + self.text[end : end + 1] == "()":
            start, end = start - 1, end + 1
        ends_line = lines.is_last(end + self.text.startswith(",", end))
        if fits or not is_plain or not ends_line or lines.is_first(start):
            return super().append_text(sentence)
        old, quote = known_text(self.node).rstrip(), self.node.span.text[0]
        pieces = (quoted(piece, quote, lines.source) for piece in (old + lead_in(old, sentence), sentence))
        new_line = self.style.newline + lines.indent(start)
        rows = "".join(new_line + self.style.indent + piece for piece in pieces)
        return [Splice(start, end, f"({rows}{new_line})")]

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


class JavaScriptEditor(CodeEditor):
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


def _path_to_ending(text: ir.Node) -> tuple[ir.Node, ...]:
    """The way to the operand that ends a computed text."""
    match text:
        case ir.Binary(operator="+", right=ending):
            return (ending,)
        case ir.Call(callee=ir.Attribute(name="strip" | "trim") as method, arguments=()):
            return method, method.owner
        case ir.Call(callee=ir.Attribute(owner=ir.Sequence(), name="join") as method):
            return method, method.owner
        case ir.Call(callee=ir.Attribute(name="join" | "dedent") | ir.Name(name="dedent"), arguments=(ending,)):
            return (ending,)
    return ()


def _is_shorthand(pair: ir.Pair) -> bool:
    return pair.key.span == pair.value.span


def _keyword(name: str) -> str:
    if not name.isidentifier() or keyword.iskeyword(name):
        raise UncertainError
    return name
