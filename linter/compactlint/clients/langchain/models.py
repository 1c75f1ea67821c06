"""A chat model as it has been configured: by its constructor, by `bind` and `bind_tools`, and by a call."""

import re
from enum import Enum, auto

from msgspec import Struct
from msgspec.structs import replace

from compactlint.clients.bodies import assign, carry, combined, part
from compactlint.clients.origins import Step, last_position, maker_of, options_of, steps_to
from compactlint.interp.sequences import elements
from compactlint.interp.values import Arguments, Known, Record, Unknown, Value, strings_in
from compactlint.spec.models import is_claude

MODEL = re.compile(r"@?langchain\S*\.(ChatAnthropic\w*|ChatBedrock\w*|init_chat_model|initChatModel)")
_BINDS_OPTIONS = ("bind", "withConfig")
_BINDS_TOOLS = ("bind_tools", "bindTools")
BINDS = _BINDS_OPTIONS + _BINDS_TOOLS
_FALLS_BACK = ("with_fallbacks", "withFallbacks")


class Route(Enum):
    ANTHROPIC = auto()
    INVOKE_MODEL = auto()
    CONVERSE = auto()


_CLASS_ROUTES = {"ChatBedrock": Route.INVOKE_MODEL, "ChatBedrockConverse": Route.CONVERSE}
_PROVIDER_ROUTES = {"bedrock": Route.INVOKE_MODEL, "bedrock_converse": Route.CONVERSE}


class Model(Struct, frozen=True):
    bound: Unknown  # the object that is called
    constructor: Arguments
    route: Route
    own: Record  # the constructor's options, with the model's id under `model`
    later: Record  # the options that are bound or given at call time, `tools` among them

    def given(self, options: Value) -> "Model":
        return replace(self, later=combined(self.later.span, self.later, options))

    def fallbacks(self) -> list["Model"]:
        lists = [step.arguments.get(0, "fallbacks") for step in steps_to(self.bound) if step.method in _FALLS_BACK]
        return [model for given in lists for item in elements(given) if (model := model_in(item.value))]


def model_in(value: Value) -> Model | None:
    """The Claude model that a value is, if it is one."""
    made = maker_of(value, MODEL)
    if made is None or type(value) is not Unknown:
        return None
    own = _constructor_options(made.arguments)
    route = _route(made, own)
    return Model(value, made.arguments, route, own, _bound_options(value)) if route else None


def _constructor_options(arguments: Arguments) -> Record:
    given = options_of(arguments, last_position(arguments))
    own = combined(arguments.span, given)
    for alias in ("model_name", "modelName", "model_id"):
        if alias in own.entries:
            carry(own, own, model=alias)
    if arguments.positional and arguments.get(0) is not given:
        assign(own, model=arguments.get(0))
    return own


def _bound_options(model: Unknown) -> Record:
    bound = Record(None)
    for step in reversed(steps_to(model)):
        if step.method in _BINDS_OPTIONS:
            bound = combined(None, bound, step.options)
        elif step.method in _BINDS_TOOLS:
            bound = combined(None, bound, options_of(step.arguments, 1))
            assign(bound, tools=step.arguments.get(0, "tools"))
    return bound


def _route(made: Step, own: Record) -> Route | None:
    if made.method.startswith("init"):
        return _route_by_name(own)
    wants_converse = part(own, "beta_use_converse_api")
    if type(wants_converse) is Known and wants_converse.value:
        return Route.CONVERSE
    return _CLASS_ROUTES.get(made.method, Route.ANTHROPIC)


def _route_by_name(own: Record) -> Route | None:
    """`init_chat_model` picks the class by the provider's name, or else by the model's."""
    names = strings_in(part(own, "model"))
    providers = [name for key in ("model_provider", "modelProvider") for name in strings_in(part(own, key))]
    providers += [name.partition(":")[0] for name in names]
    if route := next((_PROVIDER_ROUTES[name] for name in providers if name in _PROVIDER_ROUTES), None):
        return route
    is_another_companys = providers and not any("anthropic" in name or is_claude(name) for name in providers)
    return None if is_another_companys else Route.ANTHROPIC
