"""Where clients take their betas from, and where a fix can write them."""

from compactlint.clients.origins import options_of
from compactlint.interp.values import Arguments, Unknown, Value
from compactlint.model.betas import BetaSource, Slot, header_in
from compactlint.model.fields import Field
from compactlint.model.request import Request
from compactlint.spec.features import Feature


def beta_header(holder: Field, key: str) -> BetaSource:
    """The beta header among the headers that an option holds."""
    return header_in(holder.get(key), key)


def beta_list(holder: Field, key: str, *, needs_list: bool = True) -> BetaSource:
    return BetaSource(holder.get(key), key, needs_list)


def unresolved_source(owner: Value, request: Request) -> BetaSource:
    """Whatever a client that we cannot see through may add."""
    return BetaSource(Field(Unknown(None, owner.taints), request.when), "the client")


def slot_in_call(arguments: Arguments, key: str, *, position: int = 0, is_header: bool = False) -> Slot | None:
    """A new option of a call. An object of options that is built elsewhere may serve other calls, so it has none."""
    given = options_of(arguments, position)
    is_free = given.span and arguments.span.covers(given.span) and _is_free(Field(given).get(key))
    return Slot(given.span, key, is_header) if given.span and is_free else None


def slot_in_mapping(mapping: Field, key: str) -> Slot | None:
    """A new key of a mapping, where that was built."""
    return Slot(mapping.literal, key) if mapping.literal and _is_free(mapping.get(key)) else None


def _is_free(option: Field) -> bool:
    """Whether writing an option replaces nothing but a literal, and so no variable of the user's."""
    return option.written in (None, option.value.span)


def needed_betas(request: Request) -> list[str]:
    return list(dict.fromkeys(feature.beta for feature in Feature if request.uses(feature)))


def add_betas_for(request: Request, *features: Feature) -> None:
    """The client adds these features' betas by itself, wherever they are used."""
    for feature in features:
        request.betas = request.betas.adding(feature.beta, request.uses(feature))


def add_memory_beta(request: Request, *, is_there: bool, may_be_there: bool) -> None:
    """The client adds the context-management beta for the memory tool."""
    beta = Feature.CLEAR_TOOL_USES.beta
    if is_there:
        request.betas = request.betas.adding(beta, request.when)
    elif may_be_there:
        request.betas = request.betas.perhaps(beta)
