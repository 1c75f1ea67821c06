"""Reads the compaction blocks in the `messages` of a captured request body."""

from compactlint.analysis.values import Container, Known, reachable
from compactlint.api.features import Feature
from compactlint.api.handling import CarriedBlock, Loss, LossKind, Misplacement
from compactlint.api.request import Request
from compactlint.flow.blocks import BLOCK_TYPE, entry, is_block


def is_captured(body: Container) -> bool:
    """Whether this is a request body in a data file, with a compaction block among its messages."""
    is_body = "messages" in body.entries and ("max_tokens" in body.entries or "model" in body.entries)
    is_data = body.span is not None and body.span.source.language.is_data
    if not is_body or not is_data or not body.entries.keys() & {"max_tokens", "context_management", "compaction"}:
        return False
    turns = entry(body, "messages")
    return isinstance(turns, Container) and any(
        is_block(held) for turn in turns.items for held in reachable(turn.value)
    )


def read_messages(request: Request) -> None:
    handling = request.handling
    for turn_number, turn in enumerate(request.body.get("messages").elements()):
        content = turn.get("content")
        for block_number, block in enumerate(content.under(content.is_list).elements()):
            kind, summary = block.get("type"), block.get("content")
            if not kind.equals(BLOCK_TYPE) or (span := kind.entry) is None:
                continue
            is_signed, is_first = bool(block.get("signature").is_set), turn_number == block_number == 0
            handling.carried.append(CarriedBlock(Feature.ON_DEMAND if is_signed else Feature.COMPACT, span, block.when))
            if is_signed and not is_first:
                handling.misplacements.append(Misplacement(span, is_ahead=False))
            # The API itself sends null for a summary that failed, and ignores such a block.
            is_null = type(summary.value) is Known and summary.value.value is None
            if is_null and is_first:
                handling.unchecked_cuts.append(span)
            elif (summary.is_absent and not is_null) or any(not text.strip() for text in summary.strings()):
                handling.losses.append(Loss(LossKind.UNFILLED, span, None))
