"""Reads the compaction blocks in the `messages` of a captured request body."""

from compactlint.base.families import DATA
from compactlint.base.source import Span
from compactlint.clients.edits import WIRE_KEY
from compactlint.flow.blocks import BLOCK_TYPE, blocks_in, entry
from compactlint.interp.values import Container, Known, Value
from compactlint.model.fields import Field
from compactlint.model.handling import CarriedBlock, Handling, Loss, LossKind, Misplacement
from compactlint.model.request import Request
from compactlint.spec.features import Feature


def is_in_data_file(value: Value) -> bool:
    return value.span is not None and value.span.family is DATA


def is_captured(body: Container) -> bool:
    """Whether this is a request body in a data file, with a compaction block among its messages."""
    turns = entry(body, "messages")
    if not is_in_data_file(body) or not _has_request_keys(body) or not isinstance(turns, Container):
        return False
    return any(blocks_in(turn.value) for turn in turns.items)


def _has_request_keys(body: Container) -> bool:
    """A saved transcript has `messages` too, and may name its model."""
    keys = body.entries
    return "max_tokens" in keys or ("model" in keys and (WIRE_KEY in keys or "compaction" in keys))


def read_messages(request: Request) -> None:
    for turn_number, turn in enumerate(request.body.get("messages").elements()):
        content = turn.get("content")
        for block_number, block in enumerate(content.under(content.is_list).elements()):
            kind = block.get("type")
            if kind.equals(BLOCK_TYPE) and (span := kind.entry):
                _read_block(request.handling, block, span, is_first=turn_number == block_number == 0)


def _read_block(handling: Handling, block: Field, span: Span, *, is_first: bool) -> None:
    is_signed = bool(block.get("signature").is_set)
    handling.carried.append(CarriedBlock(Feature.ON_DEMAND if is_signed else Feature.COMPACT, span, block.when))
    if is_signed and not is_first:
        handling.misplacements.append(Misplacement(span, is_ahead=False))
    summary = block.get("content")
    if type(summary.value) is Known and summary.value.value is None:
        # The API itself sends null for a summary that failed, and ignores such a block.
        if is_first:
            handling.unchecked_cuts.append(span)
    elif summary.is_absent or any(not text.strip() for text in summary.strings()):
        handling.losses.append(Loss(LossKind.UNFILLED, span, None))
