"""Decides which requests reach an application: by Host, Origin, token, size and rate."""

from __future__ import annotations

import asyncio
import hmac
import ipaddress
import math
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.gateways.web.allowance import Allowance
from app.gateways.web.tokens import read_or_make_token

PER_MINUTE = 6000  # requests, which may all come at once
MOST_BYTES = 256 * 1024  # of a body
_STRANGERS_PER_MINUTE = 600
_BODY_SECONDS = 10
_PACE = 0.002  # s between the user's requests
_STRANGERS_PACE = 0.005
_HOST = re.compile(r"(?:\[(?P<v6>[^\]]+)\]|(?P<name>[^:]+))(?::\d+)?")

StopTest = Callable[[Scope, bytes], bool]


def guarded(
    app: ASGIApp,
    *,
    host_names: Collection[str] = (),
    public: Collection[str] = (),
    is_stop: StopTest = lambda scope, body: False,
    per_minute: int = PER_MINUTE,
    most_bytes: int = MOST_BYTES,
) -> ASGIApp:
    """Every refusal is `{"detail": "…"}`.

    The Host must be an IP address, localhost or one of `host_names`. `public` paths need no token. A request
    for which `is_stop(scope, body)` holds needs the token, but is never limited and waits for no other.
    """
    names = {"localhost", *(name.lower() for name in host_names)}
    return _Guard(app, names, public, is_stop, _Lane(Allowance(per_minute), _PACE), most_bytes)


class _RefusalError(Exception):
    def __init__(self, status: int, detail: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(detail)
        self.response = JSONResponse({"detail": detail}, status, headers)


class _Lane:
    """Lets requests by one at a time, with a gap, however many connections they come on.

    So the Companion's thread gets the interpreter, and a Stop finds the server's loop free.
    """

    def __init__(self, allowance: Allowance, gap: float) -> None:
        self._allowance, self._gap = allowance, gap
        self._turnstile = asyncio.Lock()

    async def wait(self) -> None:
        async with self._turnstile:
            await asyncio.sleep(self._gap)

    async def spend(self) -> None:
        await self.wait()
        if seconds := math.ceil(self._allowance.take()):
            raise _RefusalError(429, f"Too many requests. Wait {seconds} s.", {"Retry-After": str(seconds)})


@dataclass
class _Guard:
    app: ASGIApp
    names: set[str]
    public: Collection[str]
    is_stop: StopTest
    user: _Lane
    most_bytes: int
    # Apart, so that they can neither use up the user's allowance nor stand in the user's way.
    strangers: _Lane = field(default_factory=lambda: _Lane(Allowance(_STRANGERS_PER_MINUTE), _STRANGERS_PACE))
    token: str | None = field(default=None, repr=False)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        try:
            body = await self._admit(Request(scope, receive))
        except _RefusalError as refusal:
            return await refusal.response(scope, receive, send)
        except ClientDisconnect:
            return None
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        return await self.app(scope, receive_again, send)

    async def _admit(self, request: Request) -> bytes:
        try:
            self._check_sender(request.headers)
            _check_token(request.headers, self._current_token())
        except _RefusalError as refusal:
            if refusal.response.status_code == 401 and request.scope["path"] in self.public:
                await self.strangers.wait()
                return b""
            await self.strangers.spend()
            raise
        body = await self._read(request)
        if not self.is_stop(request.scope, body):
            await self.user.spend()
        return body

    def _current_token(self) -> str:
        """Read once in a turn of the loop: a renewed one holds at once, and a burst reads it only once."""
        if self.token is None:
            try:
                self.token = read_or_make_token()
            except OSError:
                raise _RefusalError(503, "The token's file cannot be read. Check its permissions.") from None
            asyncio.get_running_loop().call_soon(setattr, self, "token", None)
        return self.token

    def _check_sender(self, headers: Headers) -> None:
        """A web page gives itself away by its Origin or, after DNS rebinding, by a Host of its own name."""
        host = _HOST.fullmatch(headers.get("host", "").lower())
        if host is None or not (host["name"] in self.names or _is_address(host["v6"] or host["name"])):
            raise _RefusalError(403, "Host: not a name of this server. Use its IP address or localhost.")
        if "origin" in headers or headers.get("sec-fetch-site", "none") != "none":
            raise _RefusalError(403, "Origin: web pages may not call Deskhand. Call it from a program.")

    async def _read(self, request: Request) -> bytes:
        close = {"Connection": "close"}
        too_large = _RefusalError(413, f"body: send {self.most_bytes} bytes at most.", close)
        if int(request.headers.get("content-length", 0)) > self.most_bytes:
            raise too_large
        body = bytearray()
        try:
            async with asyncio.timeout(_BODY_SECONDS):
                async for chunk in request.stream():
                    body += chunk
                    if len(body) > self.most_bytes:
                        raise too_large
        except TimeoutError:
            raise _RefusalError(408, f"body: send all of it within {_BODY_SECONDS} s.", close) from None
        return bytes(body)


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def _check_token(headers: Headers, token: str) -> None:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    if not (hmac.compare_digest(given.strip().encode(), token.encode()) and scheme.lower() == "bearer"):
        advice = (
            "Authorization: send 'Bearer ' and the content of the file 'token' in Deskhand's data folder."
        )
        raise _RefusalError(401, advice, {"WWW-Authenticate": "Bearer"})
