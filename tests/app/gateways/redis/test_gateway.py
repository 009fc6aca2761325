"""A real Redis, a real Companion, and the gateway between them."""

import asyncio
import json
import logging
import time
from contextlib import asynccontextmanager

import pytest

from app.core.bus import bus
from app.core.bus.envelope import Envelope
from app.core.origin import Origin
from app.gateways.gateway import Health
from app.gateways.redis import intake, link
from app.gateways.redis.gateway import RedisGateway
from app.gateways.redis.streams import BATCH
from app.storage.database import Database
from app.storage.sections.redis import PASSWORD_VARIABLE, RedisSettings
from tests.app.core.harness import Harness, in_a_loop
from tests.desks import box, cube
from tests.redis_server import running_redis

RED = "put the red cube in the box"
ASK = "what are you holding?"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(link, "FIRST_PAUSE", 0.005)
    with running_redis() as server:
        yield server


async def until(condition):
    while not condition():  # noqa: ASYNC110 - it waits for another process
        await asyncio.sleep(0.002)


class Desk(Harness):
    def __init__(self, server, database=None, **settings):
        super().__init__((box(), cube("red", 0.22, -0.06)), database)
        self.server, self.settings, self.standings = server, RedisSettings(url=server.url, **settings), []

    @asynccontextmanager
    async def connected(self, health=Health.UP):
        self.standings.clear()
        gateway = RedisGateway(self.companion, self.settings, self.standings.append)
        await gateway.start()
        try:
            await self.until_it_is(health)
            yield self
        finally:
            await gateway.close()

    async def until_it_is(self, health):
        await until(lambda: self.standings and self.standings[-1].health is health)

    async def results(self, count):
        """Once there are so many, and all are acknowledged."""
        server, name = self.server, self.settings.desk
        await until(lambda: server.client.xlen(f"deskhand:{name}:results") >= count)
        await until(lambda: not server.unacknowledged(name))
        return server.results(name)

    async def hold_up(self, **fields):
        """Begin a task and pause it, so that its client's next commands wait."""
        self.server.send("wave", **fields)
        await self.until_reaching()
        self.companion.pause()


def statuses(results):
    return [result["status"] for result in results]


@in_a_loop
async def test_a_command_moves_only_its_own_desk_and_only_once(server):
    server.send("wave", desk="left")  # before the desk was ever there
    async with Desk(server, desk="left").connected() as left, Desk(server).connected() as other:
        entry = server.send(RED, desk="left", id="a", client="panel")
        (done,) = await left.results(1)
        assert (done["id"], done["entry"], done["client"], done["status"]) == ("a", entry, "panel", "done")
        assert json.loads(done["steps"]) and left.inside() == {"red_cube"}
        ticks = left.arm.ticks
        server.send(RED, desk="left", id="a")
        server.send("wave", desk="left", id="a")
        _, *again = await left.results(3)
        assert {result["status"] for result in again} == {"done", "rejected"}
        assert (left.arm.ticks, other.arm.ticks, server.results()) == (ticks, 0, [])


@in_a_loop
async def test_a_bad_entry_gets_an_error_and_is_acknowledged(server):
    bad = {
        "text": {"command": "wave"},
        "empty": {"text": " "},
        "plan_ony": {"text": "wave", "plan_ony": 1},
        "approve": {"text": "wave", "approve": 1},
        "ttl": {"text": "wave", "ttl": "nan"},
        "4000": {"text": "wave " * 900},
        "UTF-8": {"text": b"wave\xff"},
    }
    async with Desk(server).connected() as desk:
        server.send_all([*bad.values(), {"text": "stop", "ttl": "soon"}])
        server.send("wave", at=f"{int(time.time() + 3600) * 1000}-0")
        results = await desk.results(len(bad) + 2)
    rejections = [result["reply"] for result in results if result["status"] == "rejected"]
    assert all(word in reply for word, reply in zip([*bad, "future"], rejections, strict=True))
    assert "done" in statuses(results) and desk.arm.ticks == 0


@in_a_loop
async def test_a_backlog_is_judged_by_the_clock_of_redis(server):
    """The desk's own clock is in the year 2000."""
    server.client.xgroup_create("deskhand:desk:commands", "desk", mkstream=True)
    two_minutes_ago = (server.client.time()[0] - 120) * 1000
    server.send("wave", at=f"{two_minutes_ago}-0")
    server.send(ASK, at=f"{two_minutes_ago}-1", ttl=600)
    async with Desk(server).connected() as desk:
        late, in_time = await desk.results(2)
    assert "expired" in late["reply"] and desk.arm.ticks == 0
    assert in_time["status"] == "answered" and in_time["id"] == in_time["entry"]


@pytest.mark.parametrize("is_saved", [True, False])
@in_a_loop
async def test_redis_is_killed_in_the_middle_of_a_task(server, is_saved):
    async with Desk(server).connected() as desk:
        await desk.hold_up(id="a")
        if is_saved:
            server.client.save()
        server.kill()
        await desk.until_it_is(Health.DOWN)
        desk.companion.resume()
        await until(lambda: not desk.companion.bus.open_receipts)
        server.start()
        server.send(ASK, id="b")  # perhaps before the desk is back
        await desk.until_it_is(Health.UP)
        results = await desk.results(2)
    assert [(each["id"], each["status"]) for each in results] == [("a", "done"), ("b", "answered")]
    assert len(desk.companion.traces()) == 2


@in_a_loop
async def test_nothing_is_acknowledged_until_its_result_is_written(server):
    server.client.set("deskhand:desk:results", "in the way")
    async with Desk(server).connected() as desk:
        server.send(ASK)
        await desk.until_it_is(Health.DOWN)
        assert desk.standings[-1].detail.key == "redis.refused" and server.unacknowledged() == 1
        server.client.delete("deskhand:desk:results")
        assert statuses(await desk.results(1)) == ["answered"]


@pytest.mark.parametrize(("is_the_same", "outcome"), [(True, "answered"), (False, "failed")])
@in_a_loop
async def test_what_waited_at_quitting_is_left_for_the_same_installation(server, is_the_same, outcome):
    database = Database.in_memory()
    async with Desk(server, database).connected() as desk:
        await desk.hold_up()
        server.send_all([{"text": ASK}] * 10)
        await until(lambda: len(desk.companion.bus.open_receipts) == 8)
        await desk.companion.close(park_arm=False)
    assert (statuses(server.results()), server.unacknowledged()) == (["cancelled"], 10)
    async with Desk(server, database if is_the_same else None).connected() as again:
        assert statuses(await again.results(11))[1:] == [outcome] * 10


@in_a_loop
async def test_a_change_of_settings_in_the_middle_of_a_task_loses_and_doubles_nothing(server):
    async with Desk(server).connected() as desk:
        await desk.hold_up()
    async with desk.connected():
        desk.companion.resume()
        assert statuses(await desk.results(1)) == ["done"]
    assert len(desk.companion.traces()) == 1


@in_a_loop
async def test_a_full_bus_loses_nothing_and_keeps_each_clients_order(server, monkeypatch):
    monkeypatch.setattr(bus, "MOST_WAITING", 2)
    monkeypatch.setattr(intake, "_RETRY", 0)
    async with Desk(server).connected() as desk:
        server.send_all([{"text": ASK, "id": number, "client": number % 3} for number in range(12)])
        results = await desk.results(12)
    assert set(statuses(results)) == {"answered"}
    for client in range(3):
        assert [int(r["id"]) for r in results if r["client"] == str(client)] == list(range(client, 12, 3))


@in_a_loop
async def test_stop_is_obeyed_before_the_backlog_is_read_and_calls_it_off(server):
    async with Desk(server).connected() as desk:
        await desk.hold_up()
        read_by_then, stop = [], desk.companion.stop

        def note_and_stop(**options):
            read_by_then.append(server.unacknowledged())
            return stop(**options)

        desk.companion.stop = note_and_stop
        server.send_all([*[{"text": "wave"}] * 70, {"text": "stop", "id": "s"}, {"text": ASK, "id": "a"}])
        results = await desk.results(73)
    assert read_by_then == [1 + BATCH]
    uncancelled = {each["id"]: each["status"] for each in results if each["status"] != "cancelled"}
    assert uncancelled == {"s": "done", "a": "answered"}


@pytest.mark.parametrize("words", ["stop", "cancel all"])
@in_a_loop
async def test_a_stop_from_elsewhere_calls_off_what_is_held(server, monkeypatch, words):
    monkeypatch.setattr(intake, "MOST_HELD", 14)
    async with Desk(server).connected() as desk:
        await desk.hold_up()
        server.send_all([{"text": ASK}] * 15)
        await until(lambda: server.results() and len(desk.companion.bus.open_receipts) == 8)
        desk.companion.bus.submit(Envelope(words, Origin.HTTP))
        assert statuses(await desk.results(16)) == ["rejected"] + ["cancelled"] * 15


@in_a_loop
async def test_the_reply_stream_is_capped(server):
    async with Desk(server, results_kept=100).connected():
        server.send_all([{"bad": "entry"}] * 260)
        await until(lambda: not server.client.xlen("deskhand:desk:commands"))
    assert 100 <= len(server.results()) <= 200


@in_a_loop
async def test_a_second_app_with_the_same_name_says_so_and_takes_nothing(server, monkeypatch):
    async with Desk(server).connected() as first:
        monkeypatch.setattr(link, "LEASE", 0.01)  # only the second one's patience
        async with Desk(server).connected(Health.DOWN) as second:
            assert second.standings[-1].detail.key == "redis.name_taken"
            server.send(ASK)
            assert statuses(await first.results(1)) == ["answered"]
        assert server.client.exists("deskhand:desk:owner") and not second.replies
    assert not server.client.exists("deskhand:desk:owner")


@in_a_loop
async def test_the_password_comes_from_the_environment_or_the_keyring(monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    with running_redis("sesame") as server:
        async with Desk(server).connected(Health.DOWN) as desk:  # and there is no keyring
            assert desk.standings[-1].detail.key == "redis.password"
        monkeypatch.setattr(link, "load_password", {server.url: "sesame"}.get)
        async with desk.connected():
            assert len(desk.standings) == 1
        monkeypatch.setenv(PASSWORD_VARIABLE, "sesame?")
        async with desk.connected(Health.DOWN):
            assert "sesame" not in repr(desk.standings) + caplog.text
