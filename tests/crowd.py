"""Ten clients that send commands over HTTP, Redis and the inbox, all at once."""

import json
import sqlite3
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

import redis

CHANNELS = ["http"] * 4 + ["redis"] * 3 + ["inbox"] * 3


def settings_for(redis_url):
    http = "port = 0\nrequests_per_minute = 100_000"  # round after round would run into the usual limit
    tables = {"http": http, "inbox": "", "redis": f'url = "{redis_url}"'}
    return "".join(f"[{name}]\nenabled = true\n{more}\n" for name, more in tables.items())


@dataclass(frozen=True)
class Crowd:
    home: Path
    port: int
    redis_url: str

    def send(self, channel, client, commands, pause=0.0):
        """Each command is an id and a text. None waits for the one before it."""
        with closing(HTTPConnection("127.0.0.1", self.port)) as http, self._redis() as server:
            for command_id, text in commands:
                fields = {"id": command_id, "text": text, "client": client}
                if channel == "http":
                    assert self._call(http, "POST", "/chat", fields | {"wait": 0})["id"] == command_id
                elif channel == "redis":
                    server.xadd("deskhand:desk:commands", fields | {"ttl": 600})
                else:
                    with (self.home / "inbox.jsonl").open("a", encoding="utf-8") as inbox:
                        inbox.write(json.dumps(fields) + "\n")
                time.sleep(pause)

    def send_all(self, each, prefix="", pause=0.0):
        """Returns the ids of the commands, whose texts all differ."""
        commands = [
            [(f"{prefix}{client}-{n}", f"add parcel {prefix}{client}x{n} to my list") for n in range(each)]
            for client in range(len(CHANNELS))
        ]
        with ThreadPoolExecutor(len(CHANNELS)) as pool:
            clients = map(str, range(len(CHANNELS)))
            list(pool.map(self.send, CHANNELS, clients, commands, [pause] * len(CHANNELS)))
        return {command_id for own in commands for command_id, _ in own}

    def outcomes(self, ids):
        """Each outcome that has come back so far, as an id and a status."""
        with self._redis() as server:
            results = [fields for _, fields in server.xrange("deskhand:desk:results")]
        written = self.home / "inbox.results.jsonl"
        whole_lines = written.read_text(encoding="utf-8").split("\n")[:-1] if written.exists() else []
        results += map(json.loads, whole_lines)
        elsewhere = {result["id"] for result in results}
        with closing(HTTPConnection("127.0.0.1", self.port)) as http:
            if len(ids - elsewhere) <= len(ids) * CHANNELS.count("http") / len(CHANNELS):
                results += (self._call(http, "GET", f"/chat/{each}?wait=60") for each in ids - elsewhere)
        return [(result["id"], result["status"]) for result in results if result["id"] in ids]

    def wait_for_outcomes(self, ids, seconds=120):
        deadline = time.monotonic() + seconds
        while len(outcomes := self.outcomes(ids)) < len(ids) and time.monotonic() < deadline:
            time.sleep(0.3)
        return outcomes

    def times_heard(self):
        """How often each text reached the Companion, from its own history."""
        with closing(sqlite3.connect(self.home / "deskhand.sqlite3")) as database:
            rows = database.execute("SELECT text FROM messages WHERE role = 'user' AND text LIKE 'add %'")
            return Counter(text for (text,) in rows)

    def _redis(self):
        return redis.Redis.from_url(self.redis_url, decode_responses=True, protocol=2)

    def _call(self, http, method, path, body=None):
        token = (self.home / "token").read_text(encoding="utf-8").strip()
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        http.request(method, path, body and json.dumps(body), headers)
        response = http.getresponse()
        assert response.status < 300, (method, path, response.status, response.read())
        return json.load(response)
