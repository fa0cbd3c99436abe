"""A stand-in for a model. It makes the calls that it is given, and keeps what the client tells it."""

import json
import threading
from collections.abc import Callable, Iterator, Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from typing import Any, NamedTuple

Json = dict[str, Any]


class Call(NamedTuple):
    tool: str
    arguments: Json | str


class Api(NamedTuple):
    history: str
    """The field of a request that holds the conversation so far."""
    stream: Callable[[str, Call | None], list[Json]]
    """The events of one turn, given an id for it. With no call, the model ends the conversation."""


def _anthropic(turn: str, call: Call | None) -> list[Json]:
    tokens = {"input_tokens": 0, "output_tokens": 0}
    if call:
        start = {"type": "tool_use", "id": f"toolu_{turn}", "name": call.tool, "input": {}}
        rest = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    else:
        start, rest = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Finished."}
    events = {
        "message_start": {"message": {"id": turn, "role": "assistant", "content": [], "usage": tokens}},
        "content_block_start": {"index": 0, "content_block": start},
        "content_block_delta": {"index": 0, "delta": rest},
        "content_block_stop": {"index": 0},
        "message_delta": {"delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": tokens},
        "message_stop": {},
    }
    return [{"type": kind, **fields} for kind, fields in events.items()]


def _gemini(_: str, call: Call | None) -> list[Json]:
    said = {"functionCall": {"name": call.tool, "args": call.arguments}} if call else {"text": "Finished."}
    return [{"candidates": [{"finishReason": "STOP", "content": {"role": "model", "parts": [said]}}]}]


def _openai(turn: str, call: Call | None) -> list[Json]:
    if call:
        said = {"type": "custom_tool_call", "call_id": turn, "name": call.tool, "input": call.arguments}
    else:
        text = {"type": "output_text", "text": "Finished."}
        said = {"type": "message", "role": "assistant", "content": [text]}
    return [
        {"type": "response.output_item.done", "item": said},
        {"type": "response.completed", "response": {"id": turn}},
    ]


ANTHROPIC, GEMINI, OPENAI = Api("messages", _anthropic), Api("contents", _gemini), Api("input", _openai)


class Model(ThreadingHTTPServer):
    def __init__(self, api: Api, calls: Sequence[Call]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests: list[Json] = []
        """One for each turn: the first has the prompt, and each other the outcome of a call."""
        self._api = api
        self._calls = iter(calls)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, path: str, request: Json) -> list[Json]:
        # Clients also ask for titles and counts of tokens. Codex lists its tools in the conversation.
        if "count" in path.lower() or not (request.get("tools") or self._api is OPENAI):
            return self._api.stream("aside", None)
        self.requests.append(request)
        return self._api.stream(f"turn{len(self.requests)}", next(self._calls, None))

    def outcomes(self) -> list[str]:
        """For each call, all the text that the client added to the conversation after it."""
        histories = [request[self._api.history] for request in self.requests]
        added = (after[len(before) :] for before, after in pairwise(histories))
        return ["\n".join(_texts(each)) for each in added]


def _texts(value: object, field: str = "") -> Iterator[str]:
    if isinstance(value, dict) and value.get("role") not in ("assistant", "model"):
        yield from (text for name, each in value.items() for text in _texts(each, name))
    elif isinstance(value, list):
        yield from (text for each in value for text in _texts(each, field))
    elif isinstance(value, str) and field in ("text", "content", "output", "error"):
        yield value


class _Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in self.server.answer(self.path, request):
            if "type" in event:
                self.wfile.write(f"event: {event['type']}\n".encode())
            self.wfile.write(f"data: {json.dumps(event)}\n\n".encode())

    def log_message(self, format: str, *args: object) -> None:
        pass
