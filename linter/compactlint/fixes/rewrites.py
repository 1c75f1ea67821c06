"""Small rewrites of logic, for Python and JavaScript. Each raises UncertainError rather than guess."""

import re

from compactlint.base.families import PYTHON
from compactlint.base.intents import Access, ReadVariable, Role
from compactlint.base.source import Language
from compactlint.fixes.editor import Editor
from compactlint.fixes.leftovers import remove_leftovers
from compactlint.fixes.place import Place, members, pair_named
from compactlint.fixes.splices import Splice, UncertainError, insertion
from compactlint.syntax import ir

_ASYNC_FUNCTION = re.compile(r"[^({=]*\basync\b")


def prepend(element: Place) -> list[Splice]:
    match element.parent:
        case ir.Call(callee=ir.Attribute(name="append" | "push" as name, span=method), arguments=(argument,)):
            start = method.end - len(name)
            if name == "push":
                return [Splice(start, method.end, "unshift")]
            before = method.source.text[method.end : argument.span.start]
            gap = before.removeprefix("(")
            if before.startswith("(") and not gap.strip():
                return [Splice(start, method.end, "insert"), insertion(argument.span.start, "0," + (gap or " "))]
    raise UncertainError


def join_text(editor: Editor) -> list[Splice]:
    match editor.node:
        case ir.Attribute(owner=ir.Index(owner=blocks), name="text"):
            is_key = False
        case ir.Index(owner=ir.Index(owner=blocks), key=ir.Constant(value="text")):
            is_key = True
        case _:
            raise UncertainError
    # A node leaves out `await` and casts, so only a plain chain of names can be copied.
    if not re.fullmatch(r"""[\w$.\[\]"']+""", blocks.span.text):
        raise UncertainError
    text, kind = ("block" + _access(editor, Access(key, is_key)) for key in ("text", "type"))
    empty, wanted = _literal(editor, ""), _literal(editor, "text")
    if editor.lines.source.family is PYTHON:
        return editor.replace_text(f"{empty}.join({text} for block in {blocks.span.text} if {kind} == {wanted})")
    # A copy of `any` is a list of `any`, which gives the callback's parameter the type that strict mode demands.
    listed = blocks.span.text if editor.lines.source.language is Language.JAVASCRIPT else f"[...{blocks.span.text}]"
    return editor.replace_text(f"{listed}.map((block) => ({kind} === {wanted} ? {text} : {empty})).join({empty})")


def read_variable(editor: Editor, variable: Place, intent: ReadVariable) -> list[Splice]:
    if intent.role is Role.CONTENT:
        editor = editor.at(_content_argument(editor.place))
    target, assignment = editor.place, _assignment(variable)
    # In a loop of its own, the expression stands for something else in each round.
    repeats = any(isinstance(node, ir.For | ir.While) and node not in variable.path for node in target.path)
    if repeats or target.module is not variable.module or assignment in target.path:
        raise UncertainError
    code = assignment.target.span.text
    for step in intent.steps:
        code += _access(editor, step)
        if step.waits and _must_await(target, variable):
            code = f"(await {code})"
    if intent.to_data:
        code = f"[block.{intent.to_data}() for block in {code}]"
    if intent.role is Role.ELEMENTS:
        _require_list_position(target)
        code = "..." + code
    return [*editor.replace_text(code), *remove_leftovers(target, keeping=assignment.target)]


def _content_argument(call: Place) -> Place:
    if pair := pair_named(call.node, "content"):
        return call.inner(pair, pair.value)
    match members(call.node):
        case (ir.Mapping() as fields,):
            if pair := pair_named(fields, "content"):
                return call.inner(fields, pair, pair.value)
        case (content,) if not isinstance(content, ir.Pair | ir.Spread):
            return call.inner(content)
    raise UncertainError


def _assignment(variable: Place) -> ir.Assign:
    match variable.path:
        case (*_, ir.Assign(target=ir.Name()) as assignment, ir.Name()):
            return assignment
    raise UncertainError  # a loop's variable holds only a piece of the reply


def _literal(editor: Editor, value: str | int) -> str:
    return editor.writer.value(value, "", has_room=False)


def _access(editor: Editor, step: Access) -> str:
    if isinstance(step.name, int) or (step.is_key and editor.lines.source.family is PYTHON):
        return f"[{_literal(editor, step.name)}]"
    return f".{step.name}" + "()" * step.is_call


def _must_await(target: Place, variable: Place) -> bool:
    """In Python a stream is asynchronous if `async with` opened it. In JavaScript it always is."""
    if target.function is not variable.function:
        raise UncertainError  # a callback may run before the stream ends
    if target.module.source.family is PYTHON:
        opening = variable.path[-3:][0]
        if not isinstance(opening, ir.Block):
            raise UncertainError
        return opening.span.text.startswith("async")
    is_module = any(isinstance(node, ir.Import) for node in target.module.body)
    if not (_ASYNC_FUNCTION.match(target.function.span.text) if target.function else is_module):
        raise UncertainError
    return True


def _require_list_position(target: Place) -> None:
    match target.parent:
        case ir.Sequence() | ir.Call(callee=ir.Attribute(name="push")):
            return
    raise UncertainError
