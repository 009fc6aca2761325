"""Where the app of a data folder listens, such that only this user can call."""

from __future__ import annotations

import asyncio
import contextlib
import errno
import hashlib
import json
import os
import secrets
import stat
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from app.gateways.local.protocol import LONGEST_REPLY, LONGEST_REQUEST
from app.storage.paths import data_folder

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]
Answer = Callable[[asyncio.StreamReader, asyncio.StreamWriter], None]

_LOOPBACK = "127.0.0.1"
_BACKLOG = 512


class Address(Protocol):
    """`listen` and `connect` raise OSError."""

    path: Path
    secret: str  # which a request must carry; known once listening or connected

    async def listen(self, answer: Answer) -> asyncio.Server: ...

    async def connect(self) -> Streams: ...


def own_address() -> Address:
    if sys.platform == "win32":
        return LoopbackAddress(data_folder() / "channel" / "address.json")
    # A socket's path must be short, so it cannot lie in the data folder. Nor may it depend on TMPDIR or
    # XDG_RUNTIME_DIR, which cron and MCP clients do not pass on.
    name = hashlib.sha256(bytes(data_folder().resolve())).hexdigest()[:16]
    return SocketAddress(Path(f"/tmp/deskhand-{os.getuid()}/{name}.sock"))


class SocketAddress:
    """A Unix socket in a folder that nobody else can enter."""

    def __init__(self, path: Path) -> None:
        self.path, self.secret = path, ""

    async def listen(self, answer: Answer) -> asyncio.Server:
        self.path.parent.mkdir(mode=0o700, exist_ok=True)
        try:
            _, writer = await self.connect()
        except (FileNotFoundError, ConnectionRefusedError):
            self.path.unlink(missing_ok=True)  # left by a crash
            return await asyncio.start_unix_server(answer, self.path, limit=LONGEST_REQUEST, backlog=_BACKLOG)
        writer.close()
        raise OSError(errno.EADDRINUSE, os.strerror(errno.EADDRINUSE))

    async def connect(self) -> Streams:
        folder = self.path.parent.lstat()
        if not stat.S_ISDIR(folder.st_mode) or folder.st_uid != os.getuid() or folder.st_mode & 0o077:
            raise PermissionError(errno.EACCES, f"{self.path.parent} is not private to this user")
        return await asyncio.open_unix_connection(self.path, limit=LONGEST_REPLY)


class LoopbackAddress:
    """For Windows, where asyncio has no Unix sockets: a free port, and a secret in a private folder."""

    def __init__(self, path: Path) -> None:
        self.path, self.secret = path, ""

    async def listen(self, answer: Answer) -> asyncio.Server:
        self.secret = secrets.token_hex(32)
        server = await asyncio.start_server(answer, _LOOPBACK, 0, limit=LONGEST_REQUEST, backlog=_BACKLOG)
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(server.close)
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # Windows honours this mode
            port = server.sockets[0].getsockname()[1]
            self.path.write_text(json.dumps({"port": port, "secret": self.secret}), encoding="ascii")
            on_failure.pop_all()
        return server

    async def connect(self) -> Streams:
        try:
            written = json.loads(self.path.read_bytes())
            port, self.secret = int(written["port"]), str(written["secret"])
        except (ValueError, LookupError, TypeError) as error:  # the app is writing it, or crashed doing so
            raise ConnectionRefusedError from error
        return await asyncio.open_connection(_LOOPBACK, port, limit=LONGEST_REPLY)
