"""The SDK's client, over HTTP, against a running Companion."""

import asyncio
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from app.core.events import Confirmation
from app.core.origin import Origin
from app.gateways.mcp import gateway as gateway_module
from app.gateways.mcp.gateway import McpGateway
from app.gateways.tools.catalogue import manifest
from app.gateways.web.tokens import read_or_make_token
from app.storage.sections.mcp import McpSettings
from tests.app.core.harness import Harness, in_a_loop

RED = {"thing": "red_cube", "relation": "in", "target": "gray_box"}
GLASS = {**RED, "thing": "white_glass"}
both_protocols = pytest.mark.parametrize("mode", ["auto", "legacy"])


@asynccontextmanager
async def serving(desk):
    gateway = McpGateway(desk.companion, McpSettings(enabled=True, port=0), lambda standing: None)
    await gateway.start()
    headers = {"Authorization": f"Bearer {read_or_make_token()}"}
    try:
        async with httpx2.AsyncClient(headers=headers, trust_env=False, verify=False, timeout=30) as http:
            yield gateway.url, http
    finally:
        await gateway.close()


@asynccontextmanager
async def connected(desk, mode):
    async with (
        serving(desk) as (url, http),
        Client(streamable_http_client(url, http_client=http), mode=mode) as client,
    ):
        yield client


async def until(condition):
    while not condition():  # noqa: ASYNC110 - the server's thread needs the processor meanwhile
        await asyncio.sleep(0.005)


@both_protocols
@in_a_loop
async def test_a_client_puts_the_cube_in_the_box_and_reads_why_the_rest_was_not_done(mode):
    desk = Harness()
    async with connected(desk, mode) as client:
        assert "running Deskhand app" in client.instructions
        listed = (await client.list_tools()).tools
        assert [tool.model_dump(by_alias=True, exclude_none=True) for tool in listed] == manifest()["tools"]
        seen = (await client.call_tool("look", {"picture": False})).structured_content
        assert seen["desk"] == "app" and "red_cube" in [thing["id"] for thing in seen["things"]]

        result = await client.call_tool("place", RED)
        assert (result.is_error, result.structured_content["status"]) == (False, "done")
        for arguments, status, words in [
            ({**RED, "thing": "black_blade"}, "refused", "hazardous"),
            (GLASS, "cancelled", "nowhere to ask"),
            ({**RED, "thing": "cube"}, "not_understood", "blue_cube"),
            ({**RED, "relation": 7}, "not_understood", "relation"),
        ]:
            result = await client.call_tool("place", arguments)
            assert (result.is_error, result.structured_content["status"]) == (True, status)
            assert words in result.content[0].text
    assert desk.inside() == desk.moved == {"red_cube"}


@both_protocols
@in_a_loop
async def test_a_client_cannot_approve_its_own_step_but_can_cancel_it(mode):
    desk = Harness()
    desk.companion.offer_to_ask()
    async with connected(desk, mode) as client:
        call = asyncio.create_task(client.call_tool("place", GLASS))
        await until(lambda: desk.all(Confirmation))
        assert desk.companion.tasks[0].origin is Origin.MCP
        assert (await client.call_tool("ask", {"text": "yes"})).structured_content["status"] == "refused"
        call.cancel()
        await until(lambda: not desk.companion.tasks)
    assert not desk.moved


@in_a_loop
async def test_the_token_is_needed_and_stop_gets_through_the_rate_limit(monkeypatch):
    monkeypatch.setattr(gateway_module, "PER_MINUTE", 6)
    desk = Harness()
    desk.companion.offer_to_ask()
    async with serving(desk) as (url, http), Client(streamable_http_client(url, http_client=http)) as client:
        assert (await http.post(url, headers={"Authorization": ""})).status_code == 401
        assert (await http.post(url, headers={"Origin": "http://localhost"})).status_code == 403
        await client.list_tools()
        call = asyncio.create_task(client.call_tool("place", GLASS))
        await until(lambda: desk.all(Confirmation))
        while (await http.post(url, content=b"[" * 3000)).status_code != 429:
            pass
        assert not (await client.call_tool("stop")).is_error
        assert (await call).structured_content["status"] == "cancelled"
