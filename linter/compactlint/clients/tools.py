"""Works out which tools a request has."""

import re

from compactlint.base.families import PYTHON
from compactlint.interp.guards import Guard, any_of
from compactlint.interp.operations import occupied, truth
from compactlint.interp.scopes import ClassValue, Closure
from compactlint.interp.values import Arguments, Items, Record, Unknown, is_nothing, string_of
from compactlint.model.fields import Field
from compactlint.model.request import Tools
from compactlint.semantic import outline
from compactlint.syntax import ir

MEMORY_TOOL = "memory"
_WRAPPER = re.compile(
    r".*\.(beta(Zod)?Tool|beta(_async)?_tool|tool|(Dynamic)?(Structured)?Tool(\.from_function)?|ToolDefinition)\(\)"
)
_BUILT_IN = re.compile(r".*\.tools\.(?P<kind>[a-zA-Z]+)_\d{8}\(\)")  # `anthropic.tools.webSearch_20250305()`
_BUILT_IN_NAMES = {
    "bash": "bash",
    "codeExecution": "code_execution",
    "computer": "computer",
    "memory": MEMORY_TOOL,
    "textEditor": "str_replace_based_edit_tool",
    "webFetch": "web_fetch",
    "webSearch": "web_search",
}
_ENVELOPES = ("function", "toolSpec")  # OpenAI's and Converse's


def tools_of(body: Field) -> Tools:
    """From a list of definitions or functions, or from a mapping by name."""
    found = [_tools_in(alternative) for alternative in body.get("tools").alternatives()]
    return Tools(
        none_when=_when_empty(body.get("tools")) & ~body.get("mcp_servers").is_set,
        names=frozenset(name for tools in found for name in tools.names),
        is_complete=body.get("mcp_servers").is_absent and all(tools.is_complete for tools in found),
        is_any_known=any(tools.is_any_known for tools in found),
    )


def _when_empty(tools: Field) -> Guard:
    held = ((guard, occupied(one) if isinstance(one, Items | Record) else truth(one)) for guard, one in tools.options)
    return any_of(guard & ~has_any for guard, has_any in held)


def _tools_in(given: Field) -> Tools:
    if isinstance(given.value, Record):
        keys = given.keys()
        # A provider's own tool goes by its usual name, whatever its key.
        built_in = [name for key in keys for name in _built_in_name(given.get(key))]
        return Tools(frozenset(keys + built_in), is_complete=not given.value.rest, is_any_known=bool(keys))
    if type(given.value) is not Items:
        return Tools(is_complete=is_nothing(given.value))
    tools = [tool for element in given.elements() for tool in element.alternatives()]
    names = [_names(tool) for tool in tools]
    is_any_known = any(not (tool.is_many and tool.is_unknown) for tool in tools)
    return Tools(frozenset().union(*names), is_complete=all(names), is_any_known=is_any_known)


def _names(tool: Field) -> list[str]:
    """What a tool can be called; nothing if that cannot be told."""
    value = tool.value
    if type(value) is Closure:
        return function_name(value.function)
    if type(value) is ClassValue:
        return [value.node.name]
    if type(value) is Unknown and value.origin.arguments:
        return _wrapped_name(value.origin.arguments) if _WRAPPER.fullmatch(value.name) else _built_in_name(tool)
    if any("mcp" in kind or "toolset" in kind for kind in tool.get("type").strings()):
        return []
    return _whole_name(next((tool.get(key) for key in _ENVELOPES if tool.get(key).is_set), tool))


def _whole_name(definition: Field) -> list[str]:
    name = definition.get("name")
    return [] if name.is_unknown else name.strings()


def _built_in_name(tool: Field) -> list[str]:
    match = _BUILT_IN.fullmatch(tool.value.name) if type(tool.value) is Unknown else None
    return [_BUILT_IN_NAMES[match["kind"]]] if match and match["kind"] in _BUILT_IN_NAMES else []


def _wrapped_name(arguments: Arguments) -> list[str]:
    """The name that a wrapper is given, or else that of the function which it wraps."""
    first = arguments.get(0, "func")
    if name := string_of(first):
        return [name]
    for value in arguments.values:
        if isinstance(value, Record) and "name" in value.entries:
            return _whole_name(Field(value))
    return _names(Field(first)) if arguments.span.family is PYTHON else []


def function_name(function: ir.Function) -> list[str]:
    """The name of a function as a tool, which its decorator may change; nothing if that cannot be told."""
    for decorator in function.parts.decorators:
        if isinstance(decorator, ir.Call) and "tool" in outline.last_name(decorator).lower():
            for name in _naming_arguments(decorator):
                return [str(name.value)] if isinstance(name, ir.Constant) else []
    return [function.name] if function.name else []


def _naming_arguments(decorator: ir.Call) -> list[ir.Node]:
    """The arguments that give, or may give, another name."""
    keywords = [
        entry.value for entry in decorator.keywords if isinstance(entry, ir.Spread) or "name" in outline.keyword(entry)
    ]
    return [*decorator.arguments, *keywords]
