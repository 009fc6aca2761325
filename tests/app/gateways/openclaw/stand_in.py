"""A program and an HTTP server that follow OpenClaw's contract, and fail as it does when told to."""

import json
import select
import sys
import threading
from collections import deque
from contextlib import asynccontextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil
import pytest

from app.core.clock import VirtualClock
from app.core.companion import Companion
from app.core.events import Notice
from app.gateways.openclaw.config import ERRAND_AGENT
from app.gateways.openclaw.service import OpenClaw
from app.storage.sections.openclaw import OpenClawSettings
from app.storage.settings import ModelSettings, Profile, Settings
from robot.arm.local import LocalArm
from tests.app.gateways.openclaw.person import Person

TOKEN, HOOK_TOKEN = "gateway-token", "hook-token"
SILENCE = object()  # an answer: nothing, until the client hangs up

needs_a_shell = pytest.mark.skipif(sys.platform == "win32", reason="The stand-in is a shell script.")


@dataclass(frozen=True)
class Received:
    path: str
    session: str | None
    body: dict | None


def completion(text, finish_reason="stop"):
    return 200, {"choices": [{"message": {"content": text}, "finish_reason": finish_reason}]}


class StandIn:
    """`answers` are given in order: a reply's text, or a status and a body."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.state = folder, folder / "state"
        self.answers, self.requests = deque(), []
        self.is_up = False  # as if its owner had started it
        self.hung_up, self.closing = threading.Event(), threading.Event()
        (folder / "bin").mkdir(parents=True)
        for name in ("openclaw", "node", "npm"):
            (folder / "bin" / name).symlink_to(Path(__file__).with_suffix(".sh"))
        monkeypatch.setenv("STAND_IN", str(folder))
        monkeypatch.setenv("STAND_IN_PYTHON", sys.executable)
        monkeypatch.setenv("PATH", "/usr/bin:/bin")
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.stand_in, self.port = self, self._http.server_port
        monkeypatch.setattr("app.gateways.openclaw.defaults._free_port", lambda: self.port)
        threading.Thread(target=self._http.serve_forever, args=(0.002,), daemon=True).start()

    def close(self):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def settings(self, model="small", server="http://127.0.0.1:9/v1", **table):
        table = {"enabled": True, "node_folder": str(self.folder / "bin"), "folder": str(self.state), **table}
        models = ModelSettings(chat="mine", profiles={"mine": Profile(base_url=server, model=model)})
        return Settings(openclaw=OpenClawSettings(**table), models=models if model else ModelSettings())

    def write_config(self, agents=("main", ERRAND_AGENT)):
        """As an owner's own, with no model of Deskhand's."""
        self.state.mkdir(exist_ok=True)
        tree = {
            "gateway": {"port": self.port, "auth": {"token": TOKEN}},
            "hooks": {"token": HOOK_TOKEN},
            "agents": {"entries": {name: {} for name in agents}},
        }
        self.config_path.write_text(json.dumps(tree))

    def run(self, *answers, **options):
        self.write_config(**options)
        self.answers.extend(answers)
        self.is_up = True

    def fail(self, fault):
        (self.folder / fault).touch()

    @property
    def config_path(self):
        return self.state / "openclaw.json"

    @property
    def config(self):
        return json.loads(self.config_path.read_text())

    @property
    def calls(self):
        return (self.folder / "calls").read_text() if (self.folder / "calls").exists() else ""

    @property
    def has_process(self):
        try:
            return psutil.Process(int((self.folder / "pid").read_text())).status() != psutil.STATUS_ZOMBIE
        except (OSError, ValueError, psutil.NoSuchProcess):
            return False

    def answer(self, request, bearer):
        if request.path == "/readyz":
            is_ready = self.is_up or self.has_process
            return 200 if is_ready else 503, {"ready": is_ready}
        self.requests.append(request)
        config = self.config
        table = config["hooks"] if request.path.startswith("/hooks/") else config["gateway"]["auth"]
        if bearer != f"Bearer {table['token']}":
            return 401, "Unauthorized"
        answer = self.answers.popleft()
        return completion(answer) if isinstance(answer, str) else answer


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        stand_in, sent = self.server.stand_in, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Received(self.path, self.headers["x-openclaw-session-key"], json.loads(sent or "null"))
        answer = stand_in.answer(request, self.headers["Authorization"])
        if answer is SILENCE:
            while not (stand_in.closing.is_set() or select.select([self.connection], [], [], 0.01)[0]):
                pass
            stand_in.hung_up.set()
        elif answer is not None:
            status, body = answer
            self.send_response(status)
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    do_POST = do_GET


class Bench:
    def __init__(self, stand_in, settings, database):
        self.clock, self.events = VirtualClock(), []
        self.companion = Companion(LocalArm(()), self.clock, database)
        self.companion.subscribe(self.events.append)
        self.person = Person(self.companion)
        self.openclaw = OpenClaw(self.companion)
        self.openclaw.configure(settings or stand_in.settings())
        self.work = self.openclaw.work

    @property
    def notices(self):
        return [event.text for event in self.events if isinstance(event, Notice)]


@asynccontextmanager
async def bench_for(stand_in, settings=None, database=None):
    bench = Bench(stand_in, settings, database)
    try:
        yield bench
    finally:
        await bench.openclaw.close()
