"""The made-up reply of the Messages API: a compaction block, a text block and a tool call, whole or as events."""

from compactlint.clients.replies.http import http_reply, undecoded
from compactlint.clients.replies.message import Message
from compactlint.clients.replies.objects import guarded, open_record, returning
from compactlint.clients.replies.sdk import COMPACT_NEXT, runner_reply, sdk_reply, sdk_stream

__all__ = [
    "COMPACT_NEXT",
    "Message",
    "guarded",
    "http_reply",
    "open_record",
    "returning",
    "runner_reply",
    "sdk_reply",
    "sdk_stream",
    "undecoded",
]
