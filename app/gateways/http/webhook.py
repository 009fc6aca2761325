"""Mirrors the log to a web address from a thread of its own. Whatever happens there, nothing waits for it."""

from __future__ import annotations

import json
import logging
import queue
import threading
from urllib.parse import urlsplit

import httpx2

from app.gateways.views import Json
from app.providers.loopback import is_loopback

log = logging.getLogger(__name__)

MIRRORED = ("command", "reply", "outcome", "notice")
MOST_WAITING = 5000  # events
MOST_AT_ONCE = 100
FIRST_PAUSE, LONGEST_PAUSE = 1.0, 60.0  # s after a failure
_PATIENCE = 5.0  # s


class Webhook:
    """A `Reader` of the feed. Its address may hold a secret, so it is never logged or told."""

    def __init__(self, url: str) -> None:
        self.sent = 0
        self.trouble: str | None = None  # with the last attempt
        self._url = url
        self._waiting: queue.Queue[Json] = queue.Queue(MOST_WAITING)
        self._overflowed = self._rejected = 0  # each is counted by one thread
        self._woken, self._closed = threading.Event(), threading.Event()

    @property
    def dropped(self) -> int:
        return self._overflowed + self._rejected

    @property
    def waiting(self) -> int:
        return self._waiting.qsize()

    def start(self) -> None:
        threading.Thread(target=self._run, name="webhook", daemon=True).start()

    def offer(self, entry: Json) -> None:
        if entry["type"] in MIRRORED:
            try:
                self._waiting.put_nowait(entry)
            except queue.Full:
                self._overflowed += 1
            self._woken.set()

    def close(self) -> None:
        self._closed.set()
        self._woken.set()

    def _run(self) -> None:
        try:
            may_use_proxy = not is_loopback(urlsplit(self._url).hostname or "")
            client = httpx2.Client(trust_env=may_use_proxy, follow_redirects=False, timeout=_PATIENCE)
        except (ImportError, ValueError, OSError):  # a SOCKS proxy, a malformed one, or missing certificates
            self._note("The system's proxy or certificates cannot be used.")
            return
        with client:
            while not self._closed.is_set():
                self._woken.clear()
                if batch := [self._waiting.get() for _ in range(min(self.waiting, MOST_AT_ONCE))]:
                    self._deliver(client, batch)
                elif not self._closed.is_set():
                    self._woken.wait()

    def _deliver(self, client: httpx2.Client, batch: list[Json]) -> None:
        pause = FIRST_PAUSE
        while not self._post(client, batch) and not self._closed.wait(pause):
            pause = min(2 * pause, LONGEST_PAUSE)

    def _post(self, client: httpx2.Client, batch: list[Json]) -> bool:
        """Returns whether that is the end of this batch."""
        body = json.dumps({"version": 1, "dropped": self.dropped, "events": batch})
        headers = {"Content-Type": "application/json"}
        try:
            with client.stream("POST", self._url, content=body, headers=headers) as response:
                status = response.status_code  # its body, which may have no end, is not read
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
            self._note(f"It cannot be reached ({type(error).__name__}).")
            return False
        if response.is_success:
            self.trouble = None
            self.sent += len(batch)
            return True
        self._note(f"It answered {status}.")
        if status in (408, 429) or response.is_server_error:
            return False
        self._rejected += len(batch)  # it would be rejected again, and hold up all the rest
        self._closed.wait(FIRST_PAUSE)
        return True

    def _note(self, trouble: str) -> None:
        if trouble != self.trouble:
            log.warning("The webhook failed. %s", trouble)
        self.trouble = trouble
