"""The SDK's client against `deskhand mcp`, started as its own configuration says."""

import asyncio
import base64
import io
import json
import subprocess

import numpy as np
import pytest
from mcp import Client, StdioServerParameters
from PIL import Image

from app.core.events import Confirmation
from app.core.origin import Origin
from app.gateways.host import Gateways
from app.gateways.mcp.launching import client_config, stdio_command
from app.gateways.tools.catalogue import manifest
from app.storage.settings import Settings
from robot.world.scene import dump_scene
from tests.app.cli.command import complaint, deskhand
from tests.app.core.harness import DESK, Harness, in_a_loop
from tests.app.gateways.mcp.test_http import GLASS, RED, until

pytestmark = pytest.mark.journey


def started(*options, origin=Origin.MCP, mode="auto"):
    entry = client_config(origin)["mcpServers"]["deskhand"]
    return Client(StdioServerParameters(**{**entry, "args": [*entry["args"], *options]}), mode=mode)


async def status_of(client, name, arguments=None):
    return (await client.call_tool(name, arguments)).structured_content["status"]


async def running(desk):
    gateways = Gateways(desk.companion)
    gateways.configure(Settings())
    await gateways.settle()
    return gateways


@in_a_loop
async def test_a_scene_gets_a_private_desk_even_beside_the_app(tmp_path):
    (tmp_path / "desk.json").write_text(dump_scene(DESK), encoding="utf-8")
    app = Harness()
    gateways = await running(app)
    async with started("--scene", str(tmp_path / "desk.json"), mode="legacy") as client:
        assert "private simulated desk" in client.instructions
        assert await status_of(client, "place", RED) == "done"
        assert await status_of(client, "place", GLASS) == "cancelled"
        assert await status_of(client, "pick", {"thing": "black_blade"}) == "refused"
        assert await status_of(client, "pick", {"thing": 7}) == "not_understood"
        look = await client.call_tool("look")
    await gateways.close()
    seen = look.structured_content
    assert (seen["desk"], app.moved) == ("private", set())
    assert [thing["id"] for thing in seen["things"] if thing["in"] == "gray_box"] == ["red_cube"]
    if seen["picture"] is None:
        assert "OpenGL" in seen["reply"]
        return
    pixels = np.asarray(Image.open(io.BytesIO(base64.b64decode(look.content[1].data))), int)
    _, red_columns = np.nonzero((pixels[..., 0] > 150) & (pixels[..., 1:].max(axis=2) < 60))
    assert np.median(red_columns) > 0.65 * pixels.shape[1]  # where the box is


@in_a_loop
async def test_it_drives_the_running_app_and_says_so_when_that_has_gone():
    desk = Harness()
    desk.companion.offer_to_ask()
    gateways = await running(desk)
    async with started(origin=Origin.OPENCLAW) as client:
        assert "running Deskhand app" in client.instructions
        assert await status_of(client, "place", RED) == "done"
        unknown = (await client.call_tool("pick", {"thing": "cube"})).structured_content
        assert unknown["reply"].startswith("thing: Nothing on the desk") and unknown["field"] == "thing"

        call = asyncio.create_task(client.call_tool("place", GLASS))
        await until(lambda: desk.all(Confirmation))
        assert desk.companion.tasks[0].origin is Origin.OPENCLAW
        assert await status_of(client, "ask", {"text": "yes"}) == "refused"
        call.cancel()
        await until(lambda: not desk.companion.tasks)

        call = asyncio.create_task(status_of(client, "place", GLASS))
        await until(lambda: desk.companion.tasks)
        assert (await status_of(client, "stop"), await call) == ("done", "cancelled")

        await gateways.close()
        gone = await client.call_tool("look")
        assert gone.is_error and "has ended" in gone.content[0].text
        gateways = await running(desk)
        assert (await client.call_tool("look", {"picture": False})).structured_content["desk"] == "app"
    await gateways.close()
    assert desk.inside() == desk.moved == {"red_cube"}


def test_with_no_app_it_writes_only_protocol_and_ends_with_its_input():
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(stdio_command(), **pipes) as server:
        message = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
        print("not JSON", json.dumps(message), sep="\n", file=server.stdin, flush=True)
        answer = next(each for each in map(json.loads, server.stdout) if each.get("id") == 1)
        assert "private simulated desk" in answer["result"]["instructions"]
        assert server.communicate(timeout=30)[0] == ""
    assert server.returncode == 0


def test_it_prints_its_manifest_and_its_configuration():
    assert json.loads(deskhand("mcp", "--manifest").stdout) == manifest()
    assert json.loads(deskhand("mcp", "--config").stdout) == client_config()
    assert "only one" in complaint("mcp", "--config", "--private")
