"""Which model a call names, and which provider serves it."""

import re

from msgspec import Struct

from compactlint.clients.bodies import part
from compactlint.interp.guards import Guard, any_of
from compactlint.interp.scopes import Closure
from compactlint.interp.values import Items, Unknown, Value, choose, options, string_of
from compactlint.spec.models import is_claude

_WRAPPED = "wrapLanguageModel()"
_CONVERSE = re.compile(r"@ai-sdk/amazon-bedrock\.(?!.*Anthropic)")
_OTHER_PROVIDER = re.compile(r"@ai-sdk/(?!anthropic|amazon-bedrock|google-vertex/anthropic|gateway)")


class Served(Struct, frozen=True):
    model_id: Value
    by_converse: Guard
    by_another_company: Guard


def served(model: Value) -> Served:
    choices = [(when, _unwrapped(option)) for when, option in options(model)]
    return Served(
        choose((when, _id_of(option)) for when, option in choices),
        any_of(when for when, option in choices if _CONVERSE.match(_provider(option))),
        any_of(when for when, option in choices if _is_another_companys(option)),
    )


def transforms_of(model: Value) -> list[Closure]:
    """The `transformParams` of each middleware around a model, outermost first."""
    if type(model) is not Unknown or not model.origin.arguments or not model.name.endswith(_WRAPPED):
        return []
    given = part(model.origin.arguments.get(0), "middleware")
    layers = [item.value for item in given.items] if type(given) is Items else [given]
    own = [transform for layer in layers if type(transform := part(layer, "transformParams")) is Closure]
    return own + transforms_of(part(model.origin.arguments.get(0), "model"))


def _unwrapped(model: Value) -> Value:
    while type(model) is Unknown and model.origin.arguments and model.name.endswith(_WRAPPED):
        model = part(model.origin.arguments.get(0), "model")
    return model


def _provider(model: Value) -> str:
    return model.name if type(model) is Unknown else ""


def _id_of(model: Value) -> Value:
    if type(model) is Unknown and model.origin.arguments and not model.name.startswith("?"):
        return model.origin.arguments.get(0)
    return model


def _is_another_companys(model: Value) -> bool:
    gateway_id = string_of(_id_of(model)) or ""
    return bool(_OTHER_PROVIDER.match(_provider(model))) or ("/" in gateway_id and not is_claude(gateway_id))
