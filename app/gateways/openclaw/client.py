"""Speaks HTTP to OpenClaw's gateway. A 200 is believed only if its body says the same."""

from __future__ import annotations

import json
import logging
from collections.abc import AsyncGenerator, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any
from urllib.parse import quote

from app.gateways.openclaw.config import Config
from app.gateways.openclaw.errors import Cause, OpenClawError, problem
from app.gateways.openclaw.text import LONGEST_REMARK, LONGEST_REPLY, plain
from app.providers.relay import Relay

MOST_BYTES = 4 * 2**20

_PROBE_SECONDS, _CALL_SECONDS = 20.0, 120.0  # a busy gateway can be deaf for many seconds
_NO_ANSWER = ("", "No response from OpenClaw.", "NO_REPLY")
_TOOL_FAILURES = ("error", "failed", "forbidden", "timeout")
_LONGEST_MESSAGE = 4000  # characters, in a history

logging.getLogger("httpx2").setLevel(logging.WARNING)  # or every look at the gateway would be logged


@dataclass(frozen=True)
class Said:
    role: str
    text: str


@dataclass(frozen=True)
class _Response:
    status: int
    text: str
    json: Any  # None if it is not JSON, as with some errors and every unknown path

    def get(self, *path: str | int) -> Any:
        value = self.json
        try:
            for key in path:
                value = value[key]
        except (LookupError, TypeError):
            return None
        return value


class Client:
    """It speaks to loopback alone, whatever the configuration says."""

    def __init__(self, config: Config, model_key: str = "") -> None:
        self.config = config
        self._secrets = (*config.tokens, model_key)

    async def is_ready(self) -> bool:
        try:
            response = await self._send("/readyz", None, None, _PROBE_SECONDS)
        except OpenClawError:
            return False
        return response.status == HTTPStatus.OK and response.get("ready") is True

    async def chat(self, agent: str, session: str, text: str) -> str:
        """One turn, however long. Cancelling hangs up, on which OpenClaw ends the turn."""
        body = {"model": f"openclaw/{agent}", "messages": [{"role": "user", "content": text}]}
        headers = {**self._bearer(), "x-openclaw-session-key": session}
        response = await self._send("/v1/chat/completions", headers, body, None)
        self._check(response, if_unknown=problem(Cause.NOT_NOW, "chat_off"))
        reply = _text_of(response.get("choices", 0, "message", "content")).strip()
        if reply in _NO_ANSWER:
            raise problem(Cause.FAILED, "no_answer")
        if response.get("choices", 0, "finish_reason") != "stop":
            raise problem(Cause.FAILED, "unfinished", said=self._plain(reply, LONGEST_REMARK))
        return self._plain(reply)

    async def wake(self, text: str) -> None:
        headers = self._bearer(for_hooks=True)
        body = {"text": text, "mode": "now", "agentId": self.config.agent}
        response = await self._send("/hooks/wake", headers, body, _CALL_SECONDS)
        self._check(response, if_unknown=problem(Cause.NOT_NOW, "hooks_off"))
        if response.get("ok") is not True:
            raise self._failure(response)

    async def invoke(self, tool: str, arguments: Mapping[str, object]) -> str:
        body = {"tool": tool, "args": arguments, "agentId": self.config.agent}
        response = await self._send("/tools/invoke", self._bearer(), body, _CALL_SECONDS)
        self._check(response, if_unknown=problem(Cause.UNKNOWN, "no_tool", tool=tool))
        if response.get("ok") is not True:
            raise self._failure(response)
        result = _text_of(response.get("result", "content")) or json.dumps(response.get("result"))
        if response.get("result", "isError") or response.get("result", "details", "status") in _TOOL_FAILURES:
            raise problem(Cause.FAILED, "tool", said=self._plain(result, LONGEST_REMARK))
        return self._plain(result)

    async def history(self, session: str, limit: int) -> list[Said]:
        """The oldest first."""
        path = f"/sessions/{quote(session, safe='')}/history?limit={limit}"
        response = await self._send(path, self._bearer(), None, _CALL_SECONDS)
        self._check(response, if_unknown=problem(Cause.UNKNOWN, "no_session"))
        if not isinstance(messages := response.get("messages"), list):
            raise self._failure(response)
        said = (
            Said(
                plain(str(each.get("role")), 20), self._plain(_text_of(each.get("content")), _LONGEST_MESSAGE)
            )
            for each in messages[-limit:]
            if isinstance(each, dict)
        )
        return [each for each in said if each.text]

    def _bearer(self, *, for_hooks: bool = False) -> dict[str, str]:
        token = self.config.tokens[for_hooks]
        if not (token and token.isascii() and token.isprintable()) or "${" in token:
            raise problem(Cause.NOT_NOW, "hooks_off" if for_hooks else "no_token")
        return {"Authorization": f"Bearer {token}"}

    def _plain(self, text: str, most: int = LONGEST_REPLY) -> str:
        return plain(text, most, self._secrets)

    def _check(self, response: _Response, if_unknown: OpenClawError) -> None:
        if response.status in (HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED):
            raise if_unknown
        if response.status != HTTPStatus.OK or response.json is None or response.get("error"):
            raise self._failure(response)

    def _failure(self, response: _Response) -> OpenClawError:
        said = response.get("error", "message") or response.get("error") or response.text
        cause = Cause.DOWN if response.status == HTTPStatus.SERVICE_UNAVAILABLE else Cause.FAILED
        return problem(cause, "answer", status=response.status, said=self._plain(str(said), LONGEST_REMARK))

    async def _send(
        self, path: str, headers: Mapping[str, str] | None, body: object, seconds: float | None
    ) -> _Response:
        exchange = _exchange(f"http://127.0.0.1:{self.config.port}{path}", headers, body, seconds)
        (response,) = [each async for each in Relay(exchange).items()]
        return response


async def _exchange(
    url: str, headers: Mapping[str, str] | None, body: object, seconds: float | None
) -> AsyncGenerator[_Response]:
    """Runs on a thread of its own."""
    import httpx2

    content = bytearray()
    try:
        # No proxy may see the token, and plain HTTP has no certificates to load.
        async with (
            httpx2.AsyncClient(trust_env=False, verify=False, timeout=seconds) as client,
            client.stream("GET" if body is None else "POST", url, headers=headers, json=body) as response,
        ):
            async for piece in response.aiter_bytes():
                content += piece
                if len(content) > MOST_BYTES:
                    raise problem(Cause.FAILED, "too_much")
    except httpx2.ConnectError:
        raise problem(Cause.DOWN, "down") from None
    except httpx2.HTTPError:
        raise problem(Cause.DOWN, "lost") from None
    text = content.decode(errors="replace")
    try:
        parsed = json.loads(text)
    except (ValueError, RecursionError):
        parsed = None
    yield _Response(response.status_code, text, parsed)


def _text_of(content: object) -> str:
    """Content is a string, or parts of which some are text."""
    if not isinstance(content, list):
        return content if isinstance(content, str) else ""
    texts = (part.get("text") for part in content if isinstance(part, dict))
    return "\n".join(text for text in texts if isinstance(text, str))
