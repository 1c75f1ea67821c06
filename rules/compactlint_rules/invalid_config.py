from collections.abc import Iterator

from compactlint.base.finding import Severity
from compactlint.base.intents import Intent, Remedy, RenameKey, ReplaceValue, SetKey
from compactlint.base.rule import Fault, Unchecked, rule
from compactlint.base.source import Span
from compactlint.model.fields import Field
from compactlint.model.request import Request
from compactlint.spec.features import Feature, is_slip
from compactlint.spec.schema import Kind, Part, Path, Problem, problems
from compactlint_rules._common import REJECTED, set_number, used_here


@rule(
    "invalid-config",
    Severity.ERROR,
    applies=lambda request: request.config.is_given or request.on_demand or request.refused,
    acceptance=True,
)
def check(request: Request) -> Iterator[Fault | Unchecked]:
    """The config breaks the API's schema.

    ## What it finds

    An unknown key or edit type, wrong casing, a bare integer where an object belongs, a wrong inner `type`, a
    compaction trigger under 50,000, and edits that are not under `edits`. Also `keep: { type: "all" }` in the AI SDK,
    which takes only the string. A known edit with a later date is taken on trust. Corrections of spelling and shape are
    safe fixes; raising a number is unsafe.

    ## Why it matters

    The SDKs send a config as it is written, and the API rejects it.

    ## Bad

    ```python
    COMPACT = {
        "type": "compact_20260112",
        "trigger": 100_000,
    }
    ```

    ## Good

    ```python
    COMPACT = {
        "type": "compact_20260112",
        "trigger": {"type": "input_tokens", "value": 100_000},
    }
    ```
    """
    for edit in request.edits_of(Feature.COMPACT):
        yield from edit.gaps("trigger")
    parts: list[tuple[Field, Part]] = [(request.config, "context_management")] if request.config.is_set else []
    parts += [(edit.field, "edit") for edit in request.edits]
    parts += [(edit.field, "compaction") for edit in request.on_demand]
    for field, part in parts:
        for data, places in field.under(field.may_be_set).variants():
            for problem in problems(data, part):
                yield _fault(request, problem, places)
    for value in request.refused:
        yield Fault(value.span, value.message, help=value.help, cost="The request is never sent.", remedy=value.remedy)


def _fault(request: Request, problem: Problem, places: dict[Path, Field]) -> Fault:
    place = places.get(problem.path) or places[problem.path[:-1]]
    is_about_key = problem.kind in (Kind.UNKNOWN_KEY, Kind.NOT_UNDER_EDITS, Kind.MISSING_KEY)
    span = (place.span if is_about_key else place.value.span) or place.span or request.span
    advice, remedy = _cure(request, problem, place, span)
    notes = () if is_about_key else (used_here(place, span),)
    return Fault(span, _message(request, problem), help=advice, cost=REJECTED, notes=notes, remedy=remedy)


def _message(request: Request, problem: Problem) -> str:
    """The schema's message, with the known keys as this client spells them."""
    message = problem.message
    known = problem.path[:-1] if problem.kind is Kind.UNKNOWN_KEY else problem.path
    for key in map(str, known):
        message = message.replace(f"`{key}", f"`{request.spelling.key(key)}")
    return message


def _cure(request: Request, problem: Problem, place: Field, span: Span) -> tuple[str, Remedy | None]:
    """What to write instead, and how."""
    meant, written = problem.suggestion, place.written
    key = str(problem.path[-1]) if problem.path else ""
    intent: Intent | None
    match problem.kind:
        case Kind.UNKNOWN_KEY if isinstance(meant, str):
            name = request.spelling.key(meant)
            intent = RenameKey(place.key, name) if place.key else None
            return f"Did you mean `{name}`?", _remedy(f"Change to `{name}`", intent, is_safe=is_slip(key, name))
        case Kind.UNKNOWN_KEY:
            return "Remove the key.", None
        case Kind.UNKNOWN_TYPE | Kind.WRONG_VALUE if isinstance(meant, str):
            intent = ReplaceValue(span, meant) if written == span else None
            is_safe = is_slip("".join(place.strings()), meant)  # another unit changes what the number means
            return f"Did you mean `{meant}`?", _remedy(f"Change to `{meant}`", intent, is_safe=is_safe)
        case Kind.BARE_INTEGER if isinstance(meant, str):
            intent = ReplaceValue(written, {"type": meant, "value": written}) if written else None
            is_ambiguous = key == "trigger" and meant == "tool_uses"
            advice = f"Wrap it in an object whose `type` is `{meant}` and whose `value` is the number."
            return advice, _remedy("Wrap the number in an object", intent, is_safe=not is_ambiguous)
        case Kind.TOO_SMALL if isinstance(meant, int):
            return f"Raise it to at least {meant:,}.", set_number(f"Raise it to {meant:,}", place, span, meant)
        case Kind.MISSING_KEY:
            intent = SetKey(place.literal, key, meant) if place.literal and isinstance(meant, str) else None
            return f"Add `{key}`.", _remedy(f"Add `{key}`", intent, is_safe=True)
        case Kind.NOT_UNDER_EDITS:
            intent = ReplaceValue(written, {"edits": written if place.is_list else [written]}) if written else None
            return "Put the edits in a list under `edits`.", _remedy("Put them under `edits`", intent, is_safe=True)
    return "Correct the value, or leave the option out.", None


def _remedy(title: str, intent: Intent | None, *, is_safe: bool) -> Remedy | None:
    return Remedy(title, (intent,), is_safe) if intent else None
