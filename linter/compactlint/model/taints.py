"""The API's kinds of taint."""

from functools import partial

from compactlint.interp.taints import Kind

MODEL = Kind("model")  # a model's id
_part = partial(Kind, is_tracked=True, remembers_read=True, reaches_callbacks=False)


class Part:
    """The parts of a reply. Each taint's subject is the exchange."""

    TEXT = _part("text")
    TOOL_CALL = _part("tool call")
    SUMMARY = _part("summary")
    SIGNATURE = _part("signature")
    BLOCK_TYPE = _part("block type", is_tag=True)  # the `type` of the compaction block, its delta or its iteration
    PASS_TYPE = _part("pass type")  # the iteration's `type` has this as well
    EVENT = _part("event")  # of the stream
    STOP_REASON = _part("stop reason")
    INPUT_COUNT = _part("input count")
    OUTPUT_COUNT = _part("output count")
    PASS_COUNT = _part("pass count")  # a token count of the compaction iteration
