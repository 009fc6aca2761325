"""Serves an ASGI application from a thread of its own, so that no client can hold up the Companion's loop."""

from __future__ import annotations

import asyncio
import errno
import ipaddress
import logging
import socket
import threading
from collections.abc import Callable

import uvicorn
from starlette.types import ASGIApp

from app.core.tuning import tune_process
from app.gateways.gateway import Health, Report, Standing
from app.gateways.web.tokens import read_or_make_token, token_path
from robot.phrase import Phrase

log = logging.getLogger(__name__)

RETRY_SECONDS = 3.0
_GRACE = 1  # s for open requests to end


class _Uvicorn(uvicorn.Server):
    on_started: Callable[[], object]

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self.on_started()


class WebServer:
    """Use it from the Companion's loop, where it also reports. Port 0 means any that is free."""

    def __init__(self, app: ASGIApp, host: str, port: int, report: Report, *, path: str = "") -> None:
        """`path` is only added to the address that is reported."""
        self.host, self.port = host, port
        self._app, self._report, self._path = app, report, path
        self._server: _Uvicorn | None = None
        self._thread: threading.Thread | None = None
        self._closing = threading.Event()
        self._settled = asyncio.Event()

    @property
    def url(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"http://{host}:{self.port}{self._path}"

    async def start(self) -> None:
        """Returns once it is up or has reported why not. It keeps trying a port that is taken."""
        self._loop = asyncio.get_running_loop()
        tune_process()  # or a Stop would wait 5 ms for the interpreter after each of a dozen system calls
        self._thread = threading.Thread(target=self._run, name=f"web-{self.port}", daemon=True)
        self._thread.start()
        await self._settled.wait()

    async def close(self) -> None:
        """The port is free when it returns."""
        self._closing.set()
        if self._server is not None:
            self._server.should_exit = True
        if self._thread is not None:
            await asyncio.to_thread(self._thread.join, _GRACE + 3)
        self._settled.set()

    def _run(self) -> None:
        while isinstance(listener := self._listen(), Phrase):
            self._tell(Standing(Health.DOWN, listener))
            if self._closing.wait(RETRY_SECONDS):
                return
        with listener:
            try:
                self._serve(listener)
            except (Exception, SystemExit):  # uvicorn exits if the application cannot start
                log.exception("The server at %s failed", self.url)
                self._tell(Standing(Health.DOWN, Phrase("web.crashed")))

    def _listen(self) -> socket.socket | Phrase:
        try:
            read_or_make_token()
        except OSError as error:
            return Phrase("web.no_token", path=token_path(), error=error.strerror)
        try:
            family, *_, address = socket.getaddrinfo(self.host, self.port, type=socket.SOCK_STREAM)[0]
            return socket.create_server(address, family=family)
        except (OSError, UnicodeError) as error:
            if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
                return Phrase("web.port_taken", port=self.port)
            return Phrase("web.cannot_listen", url=self.url, error=error)

    def _serve(self, listener: socket.socket) -> None:
        # Connections inherit it. Without it, each reply on a connection that is kept open takes 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address, self.port = listener.getsockname()[:2]
        key = "web.listening" if ipaddress.ip_address(address).is_loopback else "web.exposed"
        config = uvicorn.Config(
            self._app,
            http="h11",
            ws="none",
            log_config=None,
            log_level=logging.ERROR,  # a flood of bad requests must not fill the log
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=75,  # longer than clients keep theirs, so that none sends on a closing one
            timeout_graceful_shutdown=_GRACE,
        )
        self._server = server = _Uvicorn(config)
        server.on_started = lambda: self._tell(Standing(Health.UP, Phrase(key, url=self.url)))
        if not self._closing.is_set():
            # Not the policy's loop, which under qasync is Qt's.
            with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
                runner.run(server.serve([listener]))

    def _tell(self, standing: Standing) -> None:
        def report() -> None:
            self._settled.set()
            if not self._closing.is_set():
                self._report(standing)

        if not self._closing.is_set():
            self._loop.call_soon_threadsafe(report)
