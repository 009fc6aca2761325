"""The command channel, over real sockets."""

import asyncio
import json
import socket
import sys
from contextlib import asynccontextmanager

import pytest

from app.cli.remote import FULFILLED
from app.core.wording import Wording
from app.gateways.gateway import Health
from app.gateways.host import Gateways
from app.gateways.local import operations
from app.gateways.local.address import LoopbackAddress, SocketAddress, own_address
from app.gateways.local.client import ChannelError, Client, NoAppError, RefusedError
from app.gateways.local.gateway import LocalGateway
from robot.language.controls import read_control
from robot.phrase import Language
from robot.tasks.outcome import Status
from tests.app.core.harness import Harness, in_a_loop

GLASS = {"text": "put the glass in the box"}  # waits for an approval
QUESTION = {"text": "what are you holding?"}
unix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs Unix sockets")


@asynccontextmanager
async def running(address=None):
    app = Harness()
    app.companion.offer_to_ask()
    app.standings = []
    gateway = LocalGateway(app.companion, app.standings.append, Gateways(app.companion), address)
    await gateway.start()
    try:
        yield app
    finally:
        await gateway.close()


async def refusal_of(call):
    with pytest.raises(RefusedError) as raised:
        await call
    return raised.value


async def error_for(line, address):
    reader, writer = await address.connect()
    writer.write(line + b"\n")
    reply = json.loads(await reader.readline())
    writer.close()
    return reply["error"]["code"]


@in_a_loop
async def test_commands_tools_and_status_reach_the_app_while_it_runs(monkeypatch, tmp_path):
    monkeypatch.setenv("DESKHAND_HOME", str(tmp_path / ("long" * 40)))
    client = Client()
    async with running():
        assert await client.is_running()
        assert (await client.send({**QUESTION, "id": "a"}))["status"] == "answered"
        assert (await refusal_of(client.send({"text": "wave", "id": "a"}))).code == "clash"
        assert (await client.call_tool("ask", QUESTION, "mcp", "editor"))["status"] == "answered"
        refusal = await refusal_of(client.call_tool("ask", {}, "mcp", "editor"))
        assert (refusal.code, refusal.field) == ("tool", "text")
        status = await client.status()
        assert status["gateways"]["http"]["health"] == "off"
        assert status["summary"].startswith("Simulated arm: Ready.")
    assert not await client.is_running()
    with pytest.raises(NoAppError):
        await client.control("stop")


@in_a_loop
async def test_a_caller_cannot_be_the_person_and_bad_requests_harm_nothing():
    async with running():
        for origin in ("person", "voice", "http"):
            assert (await refusal_of(Client().send(QUESTION, origin))).code == "invalid"
            assert (await refusal_of(Client().call_tool("stop", {}, origin, ""))).code == "invalid"
        for line in (b"hello", b"[]", b"[" * 50_000, b"x" * 270_000):
            assert await error_for(line, own_address()) == "invalid"
        assert (await Client().status())["activity"] == "ready"


@in_a_loop
async def test_a_caller_cancels_its_own_command_and_stop_needs_no_place(monkeypatch):
    monkeypatch.setattr(operations, "MOST_WAITING", 1)
    async with running() as app:
        bus, client = app.companion.bus, Client()
        await client.send(GLASS, wait=False)
        waiting = asyncio.create_task(client.send(QUESTION))
        await app.until(lambda: len(bus.open_receipts) == 2)
        first, second = bus.open_receipts
        assert (await refusal_of(client.send(QUESTION))).code == "full"
        assert (await client.control("resume"))["status"] == "answered"
        waiting.cancel()
        assert (await second.outcome()).status is Status.CANCELLED
        assert first.turn is None
        assert (await client.control("stop"))["reply"] == "Stopping."
        assert (await first.outcome()).status is Status.CANCELLED


@in_a_loop
async def test_on_loopback_only_the_secret_opens_it(tmp_path):
    path = tmp_path / "channel" / "address.json"
    async with running(LoopbackAddress(path)):
        address = LoopbackAddress(path)
        assert (await Client(address).send(QUESTION))["status"] == "answered"
        assert await error_for(b'{"version": 1, "op": "status"}', address) == "denied"
        newer = json.dumps({"version": 2, "op": "status", "secret": address.secret})
        assert await error_for(newer.encode(), address) == "version"
    assert not path.exists()


@unix_only
@in_a_loop
async def test_a_stale_socket_is_replaced_and_a_live_one_is_not():
    path = own_address().path
    path.parent.mkdir(mode=0o700, exist_ok=True)
    with socket.socket(socket.AF_UNIX) as crashed:
        crashed.bind(str(path))
    assert not await Client().is_running()
    async with running() as first:
        async with running() as second:
            assert [app.standings[-1].health for app in (first, second)] == [Health.UP, Health.DOWN]
        assert await Client().is_running()


@unix_only
@in_a_loop
async def test_a_folder_that_others_can_enter_is_not_used(tmp_path):
    tmp_path.chmod(0o755)
    address = SocketAddress(tmp_path / "s")
    async with running(address) as app:
        assert app.standings[-1].health is Health.DOWN
        with pytest.raises(ChannelError, match="unreachable"):
            await Client(address).status()


def test_what_is_spelt_out_for_speed_agrees_with_the_core():
    assert set(FULFILLED) == {status for status in Status if status.is_fulfilled}
    for language in Language:
        for control in ("stop", "pause", "resume", "cancel", "cancel_all"):
            assert read_control(Wording(language).text(f"local.word.{control}")) == control
