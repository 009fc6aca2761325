"""A real OpenAI-compatible transcription endpoint on loopback, which hears what a test tells it to."""

import json
import threading
from collections import deque
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from app.storage.sections.voice import VoiceSettings
from app.storage.settings import ModelSettings, Profile, Settings


class SpeechServer:
    """A reply is a transcript, or a status and a body. None is sent while `may_answer` is clear."""

    def __init__(self):
        self.replies = deque()
        self.requests = []  # each is the form's fields as bytes, with "path" and "authorization"
        self.may_answer = threading.Event()
        self.may_answer.set()

    def __enter__(self):
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.script = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.may_answer.set()
        self._http.shutdown()
        self._http.server_close()

    def settings(self, **voice):
        models = ModelSettings(speech="ear", profiles={"ear": Profile(base_url=self.url, model="whisper-1")})
        return Settings(
            models=models, voice=VoiceSettings(**{"enabled": True, "recognizer": "server", **voice})
        )


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        script, body = self.server.script, self.rfile.read(int(self.headers["Content-Length"]))
        parts = message_from_bytes(f"Content-Type: {self.headers['Content-Type']}\n\n".encode() + body)
        form = {
            part.get_param("name", header="Content-Disposition"): part.get_payload(decode=True)
            for part in parts.get_payload()
        }
        reply = script.replies.popleft()
        script.requests.append({**form, "path": self.path, "authorization": self.headers["Authorization"]})
        script.may_answer.wait(30)
        status, text = (200, json.dumps({"text": reply})) if isinstance(reply, str) else reply
        try:
            self.send_response(status)
            self.end_headers()
            self.wfile.write(text.encode())
        except ConnectionError:
            pass  # the client was called off
