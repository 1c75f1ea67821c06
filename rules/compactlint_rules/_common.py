"""The questions and the wording that several rules share."""

from collections.abc import Callable, Iterable, Iterator

from compactlint.base import wording
from compactlint.base.intents import Remedy, SetNumber
from compactlint.base.rule import Note, Unchecked
from compactlint.base.source import Span
from compactlint.model.fields import Constant, Field
from compactlint.model.request import Edit, ModelChoice, Request
from compactlint.spec.features import Feature

COMPACTION = (Feature.COMPACT, Feature.ON_DEMAND)
REJECTED = "The API rejects the request."
TOOL_CALL_COST = "The summariser may call a tool instead of summarising, and that pass is still billed."


def using(*features: Feature) -> Callable[[Request], object]:
    """For a rule that applies where one of some features is used."""
    return lambda request: request.uses(*features)


def reply_gaps(request: Request, gap: Unchecked | None) -> Iterator[Unchecked]:
    if gap or not request.is_sent:
        yield from [gap] if gap else request.call_gaps()


def instruction_gaps(request: Request, reading: Callable[[str], bool | None]) -> Iterator[Unchecked]:
    for edit in request.edits_of(*COMPACTION):
        yield from edit.gaps("instructions")
    for _, text in custom_instructions(request):
        if reading(str(text.value)) is None:
            yield Unchecked("the instructions are in a language that is not understood", text.span)


def listed(names: Iterable[object], most: int = 3) -> str:
    return wording.listed([f"`{name}`" for name in dict.fromkeys(names)], most)


def compaction_notes(*edits: Edit) -> tuple[Note, ...]:
    return tuple(Note(edit.span, "compaction is turned on here") for edit in edits)


def used_here(option: Field, value: Span | None) -> Note:
    """Points at an option whose value is written somewhere else."""
    is_in_place = option.written and value and option.written.covers(value)
    return Note(None if is_in_place else option.written, "it is used here")


def set_number(title: str, option: Field, number: Span | None, value: int) -> Remedy | None:
    return Remedy(title, (SetNumber(number, option.written, value),)) if number and option.written else None


def custom_instructions(request: Request) -> Iterator[tuple[Edit, Constant]]:
    """Each text that is wholly known and not blank, with its edit."""
    for edit in request.edits_of(*COMPACTION):
        for text in edit.option("instructions").constants():
            if isinstance(text.value, str) and text.value.strip():
                yield edit, text


def model_note(choice: ModelChoice | None) -> Note:
    return Note(choice.span if choice else None, "the model is chosen here")
