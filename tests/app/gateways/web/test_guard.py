"""The token, the guard and the server, over real sockets."""

import asyncio
import os
import socket
from contextlib import asynccontextmanager

import httpx2
import pytest
from starlette.requests import Request
from starlette.responses import Response

from app.gateways.gateway import Health
from app.gateways.web import guard, server
from app.gateways.web.allowance import Allowance
from app.gateways.web.tokens import read_or_make_token, renew_token, token_path
from app.storage.sections.http import HttpSettings
from tests.app.core.harness import in_a_loop


async def echo(scope, receive, send):
    if scope["type"] == "http":
        await Response(await Request(scope, receive).body())(scope, receive, send)


@asynccontextmanager
async def behind_a_guard(**options):
    web = server.WebServer(guard.guarded(echo, **options), "127.0.0.1", 0, lambda standing: None)
    await web.start()
    headers = {"Authorization": f"Bearer {read_or_make_token()}"}
    async with httpx2.AsyncClient(base_url=web.url, headers=headers, trust_env=False, verify=False) as client:
        yield client
    await web.close()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_token_is_kept_only_while_it_is_private_and_long():
    first = read_or_make_token()
    assert read_or_make_token() == first
    token_path().chmod(0o644)
    assert read_or_make_token() != first
    assert token_path().stat().st_mode & 0o777 == 0o600
    token_path().write_text("")
    assert len(read_or_make_token()) >= 32


def test_an_allowance_fills_again_and_says_when():
    now = [0.0]
    allowance = Allowance(2, lambda: now[0])
    assert [allowance.take() for _ in range(3)] == [0, 0, 30]
    now[0] = 3600
    assert [allowance.take() for _ in range(3)] == [0, 0, 30]


def test_the_default_allowance_holds_a_burst_of_commands_and_their_polls():
    allowance = Allowance(HttpSettings().requests_per_minute, lambda: 0)
    assert not any(allowance.take() for _ in range(2000))


@in_a_loop
async def test_only_a_program_with_the_current_token_and_a_small_body_gets_in():
    async def chunks(count):
        for _ in range(count):
            yield b"0123456789"

    async with behind_a_guard(public=["/open"], host_names=["Desk"], most_bytes=30) as client:
        for header, value, status in [
            ("Host", "localhost:1", 200),
            ("Host", "[::1]:1", 200),
            ("Host", "desk", 200),
            ("Host", "localhost.example", 403),
            ("Host", "", 403),
            ("Origin", "null", 403),
            ("Sec-Fetch-Site", "cross-site", 403),
            ("Authorization", "", 401),
            ("Authorization", b"Bearer \xe9", 401),
        ]:
            reply = await client.get("/", headers={header: value})
            assert (header, value, reply.status_code) == (header, value, status)
            assert "access-control-allow-origin" not in reply.headers
        assert (await client.post("/", content=chunks(3))).text == "0123456789" * 3
        assert (await client.post("/", content=chunks(4))).status_code == 413
        assert (await client.post("/", content=b"x" * 31)).status_code == 413
        token = renew_token()
        assert (await client.get("/")).status_code == 401
        assert (await client.get("/open")).status_code == 200
        assert (await client.get("/open", headers={"Origin": "null"})).status_code == 403
        assert (await client.get("/", headers={"Authorization": f"bearer {token}"})).status_code == 200


@in_a_loop
async def test_strangers_have_an_allowance_of_their_own_and_stop_needs_none(monkeypatch):
    monkeypatch.setattr(guard, "_STRANGERS_PER_MINUTE", 1)
    async with behind_a_guard(per_minute=2, is_stop=lambda scope, body: body == b"stop") as client:
        wrong = [await client.post("/", content="stop", headers={"Authorization": "x"}) for _ in range(3)]
        assert [reply.status_code for reply in wrong] == [401, 429, 429]
        right = [await client.post("/", content=word) for word in ("a", "b", "c", "stop")]
        assert [reply.status_code for reply in right] == [200, 200, 429, 200]
        assert 0 < int(right[2].headers["Retry-After"]) <= 30


@in_a_loop
async def test_a_port_in_use_is_reported_and_taken_once_it_is_free(monkeypatch):
    monkeypatch.setattr(server, "RETRY_SECONDS", 0.01)
    standings = asyncio.Queue()
    with socket.create_server(("127.0.0.1", 0)) as other:
        web = server.WebServer(echo, *other.getsockname(), standings.put_nowait)
        await web.start()
        standing = await standings.get()
        assert (standing.health, standing.detail.key) == (Health.DOWN, "web.port_taken")
    while standing.health is Health.DOWN:
        standing = await standings.get()
    assert standing.detail.key == "web.listening"
    await web.close()
    socket.create_server((web.host, web.port)).close()
