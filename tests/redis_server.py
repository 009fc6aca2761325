"""A real Redis of a test's own, on a socket that nobody else knows."""

import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

# In Debian's redis-tools the server is installed under the name of one of its checkers.
PROGRAM = shutil.which("redis-server") or shutil.which("valkey-server") or shutil.which("redis-check-rdb")


class RedisServer:
    def __init__(self, folder, password=None):
        self.folder, self._password = folder, password
        self.url = f"unix://{folder / 'socket'}"
        self.client = redis.Redis.from_url(
            self.url, password=password, decode_responses=True, protocol=2, retry=Retry(NoBackoff(), 0)
        )

    def start(self):
        """It has only what was saved with SAVE."""
        options = ["--port", "0", "--unixsocket", self.folder / "socket", "--dir", self.folder, "--save", ""]
        options += ["--requirepass", self._password] if self._password else []
        self._process = subprocess.Popen(
            ["redis-server", *options], executable=PROGRAM, stdout=subprocess.DEVNULL
        )
        while self._process.poll() is None:
            with suppress(redis.ConnectionError):
                return self.client.ping()
            time.sleep(0.005)
        raise RuntimeError("Redis did not start")

    def kill(self):
        self.client.connection_pool.disconnect()
        self._process.kill()
        self._process.wait()

    def send(self, text, desk="desk", at="*", **fields):
        return self.client.xadd(f"deskhand:{desk}:commands", {"text": text, **fields}, id=at)

    def send_all(self, entries, desk="desk"):
        """Redis takes them in one go."""
        sending = self.client.pipeline()
        for fields in entries:
            sending.xadd(f"deskhand:{desk}:commands", fields)
        return sending.execute()

    def results(self, desk="desk"):
        return [fields for _, fields in self.client.xrange(f"deskhand:{desk}:results")]

    def unacknowledged(self, desk="desk"):
        return self.client.xpending(f"deskhand:{desk}:commands", desk)["pending"]


@contextmanager
def running_redis(password=None):
    if PROGRAM is None:
        pytest.skip("Redis is not installed; on Debian and Ubuntu the package redis-tools is enough")
    with tempfile.TemporaryDirectory() as folder:  # pytest's own are too long for a socket's path
        server = RedisServer(Path(folder), password)
        server.start()
        try:
            yield server
        finally:
            server.kill()
