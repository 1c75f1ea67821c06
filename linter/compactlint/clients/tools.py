"""Works out which tools a request has."""

from compactlint.analysis import outline
from compactlint.analysis.scopes import Closure
from compactlint.analysis.values import Items, Known, Record, Unknown, Value, is_nothing, strings_in
from compactlint.api.fields import Field
from compactlint.api.request import Tools
from compactlint.syntax import ir

_WRAPPERS = ("betaTool()", "betaZodTool()", "beta_tool()", "beta_async_tool()", ".tool()", ".Tool()")


def tools_of(body: Field) -> Tools:
    """From a list of definitions or functions, or from a mapping by name."""
    tools = body.get("tools")
    names: set[str] = set()
    is_complete, is_any_known = body.get("mcp_servers").is_absent, False
    for alternative in tools.alternatives():
        if isinstance(alternative.value, Record):
            names.update(alternative.keys())
            is_complete &= not alternative.value.rest
        elif type(alternative.value) is Items:
            for tool in (one for element in alternative.elements() for one in element.alternatives()):
                found = _names(tool)
                names.update(found)
                is_complete &= bool(found)
                is_any_known |= not tool.is_many or not tool.is_unknown
        else:
            is_complete &= is_nothing(alternative.value)
    return Tools(frozenset(names), is_complete, is_any_known or bool(names))


def _names(tool: Field) -> list[str]:
    value = tool.value
    if type(value) is Closure:
        return [] if _is_renamed(value.function) else [value.function.name]
    if type(value) is Unknown and value.arguments and value.name.endswith(_WRAPPERS):
        given: list[Value] = value.arguments.values
        named = [name for one in given if isinstance(one, Record) for name in Field(one).get("name").strings()]
        return named or ([] if any(type(one) is Known for one in given) else _names(Field(given[0])))
    named_field = tool.get("function").get("name") if tool.get("function").is_set else tool.get("name")
    is_toolset = any("mcp" in kind or "toolset" in kind for kind in strings_in(tool.get("type").value))
    return [] if named_field.is_unknown or is_toolset else named_field.strings()


def _is_renamed(function: ir.Function) -> bool:
    """A decorator with arguments may give the tool another name."""
    calls = [decorator for decorator in function.parts.decorators if isinstance(decorator, ir.Call)]
    return not function.name or any(outline.last_name(call) and (call.arguments or call.keywords) for call in calls)
