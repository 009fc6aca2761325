"""A real OpenAI-compatible HTTP server on loopback that says what a test tells it to.

    with ScriptedServer(reading(move("red_cube", "in", "gray_box")), CHAT, "Hello there") as server:
        client = chat_model(server.settings())

Replies are given in order; a string is short for `Reply(string)`. Things go by their labels: the first
plain English name ("glass"), else colour and kind ("gray_box"), with "_1", "_2" for look-alikes.
"""

import json
import select
import threading
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from app.storage.settings import ModelSettings, Profile, Settings

MODEL = "scripted"
CHAT = '{"kind": "chat", "steps": []}'


def reading(*steps):
    """The valid reply for a request: `reading(move("red_cube", "in", "gray_box"), {"do": "wave"})`."""
    return json.dumps({"kind": "request", "steps": steps})


def move(things, place, target):
    things = [things] if isinstance(things, str) else list(things)
    return {"do": "move", "things": things, "place": place, "target": target}


@dataclass(frozen=True)
class Reply:
    text: str
    finish_reason: str | None = "stop"
    reasoning: str = ""  # sent in a field of its own
    piece: int = 4  # characters in each streamed chunk
    stalls: bool = False  # a stream goes silent after its text, until the client hangs up
    gate: threading.Event | None = None  # nothing is sent until this is set


@dataclass(frozen=True)
class Fault:
    status: int
    message: str = "scripted fault"
    code: str | None = None


@dataclass(frozen=True)
class Raw:
    body: str
    status: int = 200
    headers: dict = field(default_factory=lambda: {"Content-Type": "text/html"})


class Silence:
    """Says nothing until the client hangs up."""


class HangUp:
    """Closes the connection without a word."""


@dataclass(frozen=True)
class Received:
    path: str
    headers: dict  # names in lower case
    body: dict

    @property
    def format(self):
        return self.body.get("response_format", {}).get("type", "text")


class ScriptedServer:
    """`rejects` names the response formats and the fields that get HTTP 400, without using up a reply."""

    def __init__(self, *replies, rejects=()):
        self.replies = deque(replies)
        self.rejects = rejects
        self.requests = []
        self.asked = threading.Event()
        self.client_left = threading.Event()
        self.closing = threading.Event()

    def __enter__(self):
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.script = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def queue(self, *replies):
        self.replies.extend(replies)

    def profile(self, **fields):
        return Profile(**{"base_url": self.url, "model": MODEL, **fields})

    def settings(self, strict=False, **fields):
        profiles = {"test": self.profile(**fields)}
        return Settings(models=ModelSettings(chat="test", strict=strict, profiles=profiles))

    def environment(self):
        """The variables that point a `deskhand` process at this server."""
        return {"OPENAI_BASE_URL": self.url, "DESKHAND_MODEL": MODEL}

    def answer(self, request):
        self.requests.append(request)
        self.asked.set()
        if request.path != "/v1/chat/completions":
            return Raw("Not Found", 404)
        if request.format in self.rejects:
            return Fault(400, f"response_format {request.format} is unavailable")
        if unsupported := [name for name in self.rejects if name in request.body]:
            return Fault(400, f"Unsupported parameter: '{unsupported[0]}'")
        reply = self.replies.popleft() if self.replies else Fault(500, "the script has run out")
        return Reply(reply) if isinstance(reply, str) else reply


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.script.answer(Received(self.path, headers, body))
        if isinstance(reply, Reply) and reply.gate is not None:
            reply.gate.wait(30)
        try:
            match reply:
                case Reply() if body.get("stream"):
                    self._stream(reply)
                case Reply():
                    message = {"content": reply.text, "reasoning_content": reply.reasoning or None}
                    choice = {"message": message, "finish_reason": reply.finish_reason}
                    self._json({"choices": [choice], "usage": {"prompt_tokens": 11, "completion_tokens": 7}})
                case Fault():
                    self._json({"error": {"message": reply.message, "code": reply.code}}, reply.status)
                case Raw():
                    self._send(reply)
                case Silence():
                    self._wait_for_hang_up()
        except ConnectionError:
            self.server.script.client_left.set()

    def _json(self, value, status=200):
        self._send(Raw(json.dumps(value), status, {"Content-Type": "application/json"}))

    def _send(self, raw):
        self.send_response(raw.status)
        for name, value in raw.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(raw.body.encode())

    def _stream(self, reply):
        self._send(Raw("", headers={"Content-Type": "text/event-stream"}))
        if reply.reasoning:
            self._chunk({"reasoning_content": reply.reasoning})
        for start in range(0, len(reply.text), reply.piece):
            self._chunk({"content": reply.text[start : start + reply.piece]})
        if reply.stalls:
            self._wait_for_hang_up()
        elif reply.finish_reason is not None:
            self._chunk({}, reply.finish_reason)
            self.wfile.write(b"data: [DONE]\n\n")

    def _chunk(self, delta, finish_reason=None):
        chunk = {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}
        self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

    def _wait_for_hang_up(self):
        while not self.server.script.closing.is_set():
            if select.select([self.connection], [], [], 0.01)[0]:
                self.server.script.client_left.set()
                return
