"""The gateway with a stand-in for the bridge. tests/peers/test_ros.py runs the real one."""

import ast
import asyncio
import json
import os
import sys
import time
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from pydantic import ValidationError

from app.core.wording import Wording
from app.gateways.gateway import Health
from app.gateways.ros import bridge, gateway
from app.storage.sections.ros import RosSettings
from robot.phrase import Language
from tests.app.core.harness import Harness, in_a_loop


class Node:
    """The test's end of one run of the stand-in."""

    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer

    def tell(self, kind, **fields):
        self.writer.write(json.dumps({"kind": kind, **fields}).encode() + b"\n")

    def command(self, text, call=None, age=0):
        self.tell("command", text=text, call=call, at=time.time() - age)

    async def next(self, wanted):
        """Of this kind, or on this topic."""
        while True:
            message = json.loads(await self.reader.readline())
            if wanted in (message["kind"], message.get("topic")):
                return message.get("data", message)


@asynccontextmanager
async def started(desk, **settings):
    standings = asyncio.Queue()
    ros = gateway.RosGateway(desk.companion, RosSettings(**settings), standings.put_nowait)
    await ros.start()
    try:
        yield standings
    finally:
        await ros.close()


@asynccontextmanager
async def standing_in(desk, monkeypatch, **settings):
    nodes, every = asyncio.Queue(), []

    def accept(*streams):
        every.append(Node(*streams))
        nodes.put_nowait(every[-1])

    async with await asyncio.start_server(accept, "127.0.0.1") as server:
        monkeypatch.setenv("STAND_IN_PORT", str(server.sockets[0].getsockname()[1]))
        monkeypatch.setattr(bridge, "SCRIPT", Path(__file__).with_name("stand_in.py"))
        async with started(desk, python=sys.executable, **settings) as standings:
            yield nodes, standings
        for node in every:
            node.writer.close()


def words(standing):
    return Wording(Language.ENGLISH).say(standing.detail)


@in_a_loop
async def test_commands_are_answered_at_once_and_their_outcomes_follow(monkeypatch):
    desk = Harness()
    monkeypatch.setattr(gateway, "MOST_OPEN", 1)
    async with standing_in(desk, monkeypatch) as (nodes, standings):
        node = await nodes.get()
        node.writer.write(b"noise\n[]\n")
        node.tell("ready", service_error="No module named 'deskhand_msgs'")
        standing = await standings.get()
        assert standing.health is Health.UP and str(bridge.INTERFACE) in words(standing)
        assert len((await node.next("joints"))["positions"]) == 6
        node.command("wave", age=61)
        assert "expired" in (await node.next("result"))["reply"] and desk.arm.ticks == 0

        node.command("wave", call=1)
        await desk.until_reaching()
        desk.companion.pause()
        taken = await node.next("answer")
        assert (taken["call"], taken["received"]) == (1, True)
        assert (await node.next("status"))["tasks"][0]["origin"] == "ros"
        for text, reason in ((" ", "characters"), ("wave", "Too many")):
            node.command(text, call=2)
            refused = await node.next("answer")
            assert not refused["received"] and reason in refused["message"]
        node.command("stop")
        outcomes = {each["id"]: each["status"] for each in [await node.next("result") for _ in "ab"]}
        assert outcomes.pop(taken["message"]) == "cancelled" and list(outcomes.values()) == ["done"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs bash")
@in_a_loop
async def test_it_runs_in_the_users_environment_and_is_started_again(monkeypatch, tmp_path):
    setup = tmp_path / "my setup.bash"
    setup.write_text("echo chatter; read -r line; export ROS_DOMAIN_ID=7$#\n")
    monkeypatch.setattr(gateway, "FIRST_PAUSE", 0)
    monkeypatch.setenv("OPENAI_API_KEY", "sesame")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([f"{sys.prefix}/lib", str(tmp_path)]))
    async with standing_in(Harness(), monkeypatch, setup_script=str(setup)) as (nodes, standings):
        node = await nodes.get()
        variables = (await node.next("hello"))["environment"]
        assert (variables["ROS_DOMAIN_ID"], variables["PYTHONPATH"]) == ("70", str(tmp_path))
        assert not {"OPENAI_API_KEY", "DESKHAND_HOME"} & variables.keys()
        node.writer.close()
        assert "status 3 (lost the network)" in words(await standings.get())
        (await nodes.get()).tell("ready", service_error="")
        assert (await standings.get()).health is Health.UP


@pytest.mark.parametrize(("python", "cause"), [(sys.executable, "no rclpy here"), ("nothing", "started")])
@in_a_loop
async def test_what_is_missing_is_named_with_its_fix(python, cause, monkeypatch, tmp_path):
    (tmp_path / "rclpy.py").write_text("raise ImportError('no rclpy here')")  # even on a machine with ROS
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    async with started(Harness(), python=str(tmp_path / python)) as standings:
        standing = await standings.get()
    assert standing.health is Health.DOWN and cause in words(standing) and "ros.python" in words(standing)


def test_the_bridge_needs_only_ros_and_the_python_of_humble():
    nodes = list(ast.walk(ast.parse(bridge.SCRIPT.read_text(encoding="utf-8"), feature_version=(3, 10))))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {name.name for node in nodes if isinstance(node, ast.Import) for name in node.names}
    foreign = {module.partition(".")[0] for module in modules} - sys.stdlib_module_names
    assert foreign == {"rclpy", "sensor_msgs", "std_msgs"}


@pytest.mark.parametrize("name", ["namespace", "command_topic", "service_name", "service_type"])
def test_a_name_that_ros_would_refuse_is_refused_in_the_settings(name):
    with pytest.raises(ValidationError, match="Write it as"):
        RosSettings(**{name: "my-arm"})
