"""A loopback stub of the Zhipu API that enforces the documented limits. A second server serves the image links."""

import base64
import io
import json
import re
import threading
from collections import defaultdict, deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from PIL import Image

KEY = "standin0123456789.SecretHalfOfTheKey"
ALT_TEXT = "A green square under the moon."
IMAGE_COLOUR = (20, 160, 60)
# The minimum side, the multiple of each side and the maximum area.
SIZE_LIMITS_BY_MODEL = {"cogview-3-flash": (512, 16, 2**21), "glm-image": (1024, 32, 2**22)}
ALWAYS_THINKING_MODELS = ("glm-5.3", "glm-5.3-flash", "glm-5.4")
VISION_MODELS = ("glm-4v-flash", "glm-4.6v-flash", "glm-5v-turbo", *ALWAYS_THINKING_MODELS)


class StubRequest(NamedTuple):
    path: str
    headers: dict
    body: dict


class StubResponse(NamedTuple):
    """A body that is not bytes or a dict is an iterable of chunks, sent with no length."""

    status: int
    body: object = b""
    headers: dict = {}


def make_error_response(status, code, message="refused"):
    return StubResponse(status, {"error": {"code": str(code), "message": message}})


def make_chat_response(content, finish_reason="stop"):
    return StubResponse(200, {"choices": [{"finish_reason": finish_reason, "message": {"content": content}}]})


def make_picture_file(size=(64, 64), colour=IMAGE_COLOUR, file_format="JPEG", mode="RGB", **options):
    buffer = io.BytesIO()
    Image.new(mode, size, colour).save(buffer, file_format, **options)
    return buffer.getvalue()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        response = self.server.build_response(StubRequest(self.path, dict(self.headers), json.loads(body or "{}")))
        data = json.dumps(response.body).encode() if isinstance(response.body, dict) else response.body
        length = {"Content-Length": len(data)} if isinstance(data, bytes) else {}
        try:
            self.send_response(response.status)
            for name, value in (length | response.headers).items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in [data] if length else data:
                self.wfile.write(chunk)
        except ConnectionError:
            pass

    do_POST = do_GET

    def log_message(self, *_arguments):
        pass


class ZhipuStubServer:
    """`queued_responses[step]` overrides the next responses, and `calls[step]` records the requests.

    The steps are "draw", "file" and "look". A request blocks while the event `gates[step]` is cleared.
    """

    def __init__(self):
        self.queued_responses = defaultdict(deque)
        self.calls = defaultdict(list)
        self.gates = {step: threading.Event() for step in ("draw", "file", "look")}
        self.open_gates()
        self._request_received = threading.Condition()
        self._sizes = []
        self._servers = [
            self._start_server(self._handle_api),
            self._start_server(lambda request: self._handle_step("file", self._handle_file, request)),
        ]
        api_url, self.files_url = (f"http://127.0.0.1:{server.server_port}" for server in self._servers)
        self.base_url = f"{api_url}/api/paas/v4"

    def open_gates(self):
        for gate in self.gates.values():
            gate.set()

    def wait_for_calls(self, step, count=1):
        with self._request_received:
            assert self._request_received.wait_for(lambda: len(self.calls[step]) >= count, timeout=120)

    def close(self):
        self.open_gates()
        for server in self._servers:
            server.shutdown()
            server.server_close()

    def _start_server(self, build_response):
        server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        server.build_response = build_response
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        return server

    def _handle_step(self, step, default_handler, request):
        with self._request_received:
            self.calls[step].append(request)
            self._request_received.notify_all()
        self.gates[step].wait()
        if step != "file" and request.headers.get("Authorization") != f"Bearer {KEY}":
            return make_error_response(401, 1000, f"Wrong key: {request.headers.get('Authorization')}")
        return self.queued_responses[step].popleft() if self.queued_responses[step] else default_handler(request)

    def _handle_api(self, request):
        match request.path:
            case "/api/paas/v4/images/generations":
                return self._handle_step("draw", self._handle_draw, request)
            case "/api/paas/v4/chat/completions":
                return self._handle_step("look", self._handle_look, request)
        return StubResponse(404, b"Not found")

    def _handle_draw(self, request):
        body = request.body
        if body["model"] not in SIZE_LIMITS_BY_MODEL:
            return make_error_response(400, 1211)
        width, height = map(int, body.get("size", "1024x1024").split("x"))
        min_side, multiple, max_area = SIZE_LIMITS_BY_MODEL[body["model"]]
        has_valid_sides = all(min_side <= side <= 2048 and side % multiple == 0 for side in (width, height))
        is_valid_size = has_valid_sides and width * height <= max_area
        if not is_valid_size or not body["prompt"] or set(body) - {"model", "prompt", "size", "quality", "user_id"}:
            return make_error_response(400, 1214)
        self._sizes.append((width, height))
        link = f"{self.files_url}/{len(self._sizes) - 1}.png?signature=abc"
        return StubResponse(
            200, {"created": 1, "data": [{"url": link}], "content_filter": [{"role": "user", "level": 3}]}
        )

    def _handle_file(self, request):
        """Return JPEG data despite the .png URL and Content-Type."""
        size = self._sizes[int(re.search(r"\d+", request.path).group())]
        return StubResponse(200, make_picture_file(size), {"Content-Type": "image/png"})

    def _handle_look(self, request):
        body = request.body
        if body["model"] not in VISION_MODELS:
            return make_error_response(400, 1211)
        if body["model"] in ALWAYS_THINKING_MODELS and "thinking" in body:
            return make_error_response(400, 1210)
        (message,) = body["messages"]
        parts = {part["type"]: part for part in message["content"]}
        if message["role"] != "user" or len(parts) != len(message["content"]):
            return make_error_response(400, 1214)
        image = parts["image_url"]["image_url"]["url"]
        if body["model"] == "glm-4v-flash":
            if not image.startswith("http") or not 1 <= body.get("max_tokens", 1) <= 1024 or "thinking" in body:
                return make_error_response(400, 1210)
        elif not image.startswith("http") and not _is_within_limits(base64.b64decode(image, validate=True)):
            return make_error_response(400, 1210)
        if "JSON" in parts["text"]["text"]:
            return make_chat_response(f"```json\n{json.dumps({'suitable': True, 'alt': ALT_TEXT})}\n```")
        return make_chat_response(ALT_TEXT)


def _is_within_limits(data):
    image = Image.open(io.BytesIO(data))
    return image.format in ("JPEG", "PNG") and len(data) < 5_000_000 and max(image.size) <= 6000
