"""A stand-in for the Messages API and Bedrock on loopback, which records what it is sent."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"input_tokens": 23_000, "output_tokens": 100}
CONVERSE = {
    "output": {"message": {"role": "assistant", "content": [{"text": "Done."}]}},
    "stopReason": "end_turn",
    "usage": {"inputTokens": 23_000, "outputTokens": 100, "totalTokens": 23_100},
    "metrics": {"latencyMs": 1},
}
BATCH = {"id": "msgbatch_1", "type": "message_batch", "processing_status": "in_progress"}


@dataclass(frozen=True)
class Recording:
    path: str
    headers: list[tuple[str, str]]
    body: dict

    @property
    def compacts(self):
        return compacts(self.body)


def compacts(body):
    return "compact_20260112" in json.dumps(body.get("context_management"))


def message(body):
    content, usage = [{"type": "text", "text": "Done."}], dict(USAGE)
    if compacts(body):
        content.insert(0, {"type": "compaction", "content": "The story so far."})
        uncached = {"cache_creation_input_tokens": 0, "cache_read_input_tokens": 0}
        usage["iterations"] = [
            {"type": "compaction", "input_tokens": 180_000, "output_tokens": 900, **uncached},
            {"type": "message", **USAGE, **uncached},
        ]
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": body.get("model", "claude-opus-4-6"),
        "content": content,
        "stop_reason": "end_turn",
        "stop_sequence": None,
        "usage": usage,
    }


def events(answer):
    yield {"type": "message_start", "message": {**answer, "content": [], "stop_reason": None, "usage": USAGE}}
    for index, block in enumerate(answer["content"]):
        kind = block["type"]
        field = "text" if kind == "text" else "content"
        yield {"type": "content_block_start", "index": index, "content_block": {"type": kind, field: ""}}
        yield {"type": "content_block_delta", "index": index, "delta": {**block, "type": f"{kind}_delta"}}
        yield {"type": "content_block_stop", "index": index}
    delta = {"stop_reason": answer["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": delta, "usage": answer["usage"]}
    yield {"type": "message_stop"}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        self.server.recordings.append(Recording(path, self.headers.items(), body))
        match path.rpartition("/")[2]:
            case "messages" if body.get("stream"):
                stream = (f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events(message(body)))
                self.answer("".join(stream), "text/event-stream")
            case "messages" | "invoke":
                self.answer(json.dumps(message(body)))
            case "count_tokens":
                self.answer(json.dumps({"input_tokens": USAGE["input_tokens"]}))
            case "batches":
                self.answer(json.dumps(BATCH))
            case "converse":
                self.answer(json.dumps(CONVERSE))
            case _:
                self.send_error(404)

    def answer(self, text, content_type="application/json"):
        data = text.encode()
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        """Stay quiet: the recordings are the log."""


class MockApi(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.recordings = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()
