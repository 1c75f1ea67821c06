from collections.abc import Iterator
from difflib import SequenceMatcher

from compactlint.api.fields import Field
from compactlint.api.request import Request
from compactlint.api.schema import Kind, Part, Path, Problem, problems
from compactlint.findings.finding import Severity
from compactlint.findings.rule import Fault, Note, rule
from compactlint.fixes.intents import Intent, Remedy, RenameKey, ReplaceValue, SetKey
from compactlint.syntax.source import Span


@rule("invalid-config", Severity.ERROR, acceptance=True)
def check(request: Request) -> Iterator[Fault]:
    """The config breaks the API's schema.

    ## What it finds

    An unknown key or edit type, wrong casing, a bare integer where an object belongs, a wrong inner `type`, a
    compaction trigger under 50,000, and edits that are not under `edits`. A known edit with a later date is taken on
    trust. Corrections of spelling and shape are safe fixes; raising a number is unsafe.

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
    parts: list[tuple[Field, Part]] = [(request.config, "context_management")] if request.config.is_set else []
    parts += [(edit.field, "edit") for edit in request.edits]
    parts += [(edit.field, "compaction") for edit in request.on_demand]
    for field, part in parts:
        for data, places in field.under(field.may_be_set).variants():
            for problem in problems(data, part):
                yield _fault(request, problem, places)


def _fault(request: Request, problem: Problem, places: dict[Path, Field]) -> Fault:
    place = places.get(problem.path) or places[problem.path[:-1]]
    is_about_key = problem.kind in (Kind.UNKNOWN_KEY, Kind.NOT_UNDER_EDITS, Kind.MISSING_KEY)
    span = (place.span if is_about_key else place.value.span) or place.span or request.span
    advice, intent, is_safe = _cure(request, problem, place, span)
    message = problem.message
    for step in problem.path[: -1 if problem.kind is Kind.UNKNOWN_KEY else None]:
        message = message.replace(f"`{step}", f"`{request.spelling.key(str(step))}")
    return Fault(
        span,
        message,
        help=advice,
        cost="The API rejects the request.",
        notes=(Note(place.written if place.written and not is_about_key else None, "it is used here"),),
        remedy=intent and Remedy(advice.rstrip(".?").replace("Did you mean", "Change to"), (intent,), is_safe),
    )


def _cure(request: Request, problem: Problem, place: Field, span: Span) -> tuple[str, Intent | None, bool]:
    """What to write instead, how, and whether that is the one right answer."""
    meant, written = problem.suggestion, place.written
    in_place = written if written == span else None
    match problem.kind:
        case Kind.UNKNOWN_KEY if isinstance(meant, str):
            key = request.spelling.key(meant)
            return (
                f"Did you mean `{key}`?",
                place.key and RenameKey(place.key, key),
                _is_slip(str(problem.path[-1]), key),
            )
        case Kind.UNKNOWN_KEY:
            return "Remove the key.", None, False
        case Kind.UNKNOWN_TYPE | Kind.WRONG_VALUE if isinstance(meant, str):
            # Another unit changes what the number beside it means.
            return (
                f"Did you mean `{meant}`?",
                in_place and ReplaceValue(in_place, meant),
                _is_slip(str(place.strings()), meant),
            )
        case Kind.BARE_INTEGER if isinstance(meant, str):
            wrap = written and ReplaceValue(written, {"type": meant, "value": written})
            is_ambiguous = problem.path[-1] == "trigger" and meant == "tool_uses"
            return (
                f"Wrap it in an object whose `type` is `{meant}` and whose `value` is the number.",
                wrap,
                not is_ambiguous,
            )
        case Kind.TOO_SMALL if isinstance(meant, int):
            return f"Raise it to at least {meant:,}.", in_place and ReplaceValue(in_place, meant), False
        case Kind.MISSING_KEY:
            key, owner = str(problem.path[-1]), place.literal
            return f"Add `{key}`.", SetKey(owner, key, meant) if owner and isinstance(meant, str) else None, True
        case Kind.NOT_UNDER_EDITS:
            wrap = written and ReplaceValue(written, {"edits": written if place.is_list else [written]})
            return "Put the edits in a list under `edits`.", wrap, True
    return "Correct the value, or leave the option out.", None, False


def _is_slip(written: str, meant: str) -> bool:
    """Whether two spellings differ only by case, separators and a letter or two."""
    first, second = ("".join(filter(str.isalnum, word)).lower() for word in (written, meant))
    return SequenceMatcher(None, first, second).ratio() >= 0.85
