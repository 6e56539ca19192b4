"""A stub chat endpoint on loopback that plays Werewolf from the hints in its prompt. The tests also use it."""

import json
import re
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import takewhile
from random import Random
from typing import Any

JsonObject = dict[str, Any]
REASONING = "Privately, I weigh what each seat has claimed against how it voted."
FILLER = (
    "I have listened to everyone so far, and I keep coming back to who gains from the way this day is going. "
    "Compare what people said with what they did, and do not let the loudest voice decide for the whole table."
)
LESSON = {"partition": "general", "title": "Read the ballots", "text": "Compare each speech with the ballot after it."}
_ODDS = re.compile(r"(\d+): (\d+)%")


@dataclass
class Request:
    body: JsonObject
    headers: dict[str, str]
    started_at: float = field(default_factory=time.monotonic)
    ended_at: float = 0

    @property
    def text(self) -> str:
        return "\n".join(message["content"] for message in self.body["messages"])

    @property
    def question(self) -> str:
        return self.body["messages"][-1]["content"]

    @property
    def seat(self) -> int:
        """The seat named in the system message, or 0 if there is none."""
        match = re.search(r"(?:You are seat |voice to seat |你是|里的)(\d+)", self.body["messages"][0]["content"])
        return int(match[1]) if match else 0

    def count_common_prefix(self, previous: Request | None) -> int:
        return sum(takewhile(bool, map(str.__eq__, self.text, previous.text, strict=False))) if previous else 0


@dataclass
class Response:
    body: JsonObject | bytes | Iterable[bytes]
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


def make_completion(
    content: Any, finish_reason: str = "stop", usage: JsonObject | None = None, **message: Any
) -> Response:
    text = json.dumps(content, ensure_ascii=False) if isinstance(content, dict) else content
    choice = {"message": {"role": "assistant", "content": text, **message}, "finish_reason": finish_reason}
    return Response({"choices": [choice], "usage": usage})


def make_legal_answer(request: Request) -> JsonObject:
    """Derive a legal answer from the prompt text alone, as a provider without schema support must."""
    question, rng = request.question, Random(request.text)
    answer_format = question[question.rfind("{") :]
    if '"lessons"' in request.body["messages"][0]["content"]:
        return {"lessons": [LESSON]}
    if question.startswith('"'):
        return {"text": "Well. " + json.loads(question.splitlines()[0])}
    choices = {
        name: json.loads(options) for name, options in re.findall(r'"(\w+)": (?:one of )?(\[.*?\])', answer_format)
    }
    first_hint = next((line for line in question.splitlines() if _ODDS.search(line) and '"' not in line), "")
    odds = {int(seat): int(percent) for seat, percent in _ODDS.findall(first_hint)}
    ranked = sorted(odds.keys() - {request.seat}, key=lambda seat: -odds[seat] - rng.random())
    reply: JsonObject = {"reasoning": REASONING, **{name: rng.choice(options) for name, options in choices.items()}}
    if "target" in choices:
        reply["target"] = next((seat for seat in ranked if seat in choices["target"]), choices["target"][0])
        reply["changed_mind"] = True
    is_speech = "speech" in choices.get("action", ()) or "target" not in choices
    if "speech" in choices.get("action", ()):  # Use a day power that has a target at once, and no other.
        reply["action"] = choices["action"][-1] if "target" in choices else "speech"
    if '"text":' in answer_format and "text" not in choices:
        suspicion = f" I suspect seat {ranked[0]}, and I will vote for seat {ranked[0]}." if ranked else ""
        reply["text"] = FILLER + suspicion if is_speech else f"Let us kill seat {reply['target']} tonight."
    return reply


def respond_with_legal_answer(request: Request) -> Response:
    return make_completion(make_legal_answer(request))


class StubServer(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, respond: Callable[[Request], Response] = respond_with_legal_answer) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.respond = respond
        self.requests: list[Request] = []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *error: object) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: StubServer

    def do_POST(self) -> None:
        request = Request(json.loads(self.rfile.read(int(self.headers["Content-Length"]))), dict(self.headers))
        self.server.requests.append(request)
        response = self.server.respond(request) if self.path == "/v1/chat/completions" else Response(b"Not found", 404)
        request.ended_at = time.monotonic()
        body = json.dumps(response.body).encode() if isinstance(response.body, dict) else response.body
        with suppress(ConnectionError):
            self.send_response(response.status)
            for name, value in response.headers.items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in [body] if isinstance(body, bytes) else body:
                self.wfile.write(chunk)

    def log_message(self, *arguments: Any) -> None:
        pass
