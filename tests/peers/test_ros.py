"""Real rclpy on both sides of `deskhand serve`. tests/peers/ros.sh installs it and runs this."""

import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from app.storage.paths import settings_path
from app.storage.sections.ros import RosSettings
from app.storage.settings import Settings
from app.storage.settings_file import save_settings
from tests.app.cli.command import DESKHAND, as_json

PYTHON, SETUP = os.environ.get("PEER_ROS_PYTHON"), os.environ.get("PEER_ROS_SETUP")
USER = Path(__file__).with_name("ros_user.py")

pytestmark = [
    pytest.mark.peers,
    pytest.mark.skipif(not PYTHON, reason="run tests/peers/ros.sh, which gives it a private network"),
]


@contextmanager
def running(*command):
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def session(package, service_name, /, **settings):
    """Returns how the gateway stood, and what the user's node saw."""
    save_settings(settings_path(), Settings(ros=RosSettings(enabled=True, python=PYTHON, **settings)))
    sourced = ("bash", "-c", 'source "$0" && exec "$@"', SETUP)
    with running(*sourced, PYTHON, USER, package, service_name) as user:
        assert json.loads(user.stdout.readline()) == "latched"
        with running(DESKHAND, "serve") as app:
            standing = next(line for line in app.stdout if "ROS 2 node" in line)
            at_rest = json.loads(user.stdout.readline())
            assert (len(at_rest["names"]), at_rest["names"][0]) == (6, "shoulder_pan")
            assert at_rest["stamps"] >= 20
            (bridge,) = psutil.Process(app.pid).children()  # and no control process
            seen = json.loads(user.communicate("\n", timeout=120)[0])
            seen["boxed"] = {thing["id"] for thing in as_json("status")["things"] if thing["in"]}
        bridge.wait(10)  # it does not outlive a Deskhand that was killed
    assert seen["results"][0]["status"] == "answered" and not seen["results"][0]["reply"].isascii()
    return standing, seen


@pytest.mark.parametrize(
    ("package", "name"),
    [("deskhand_msgs", "/deskhand/send_text_command"), ("genesis_msgs", "/genesis_arm/send_text_command")],
)
def test_the_service_moves_the_arm_and_the_topic_stops_it(package, name):
    theirs = {"service_type": f"{package}/srv/TextCommand", "service_name": name}
    _, seen = session(package, name, setup_script=SETUP, **(theirs if package == "genesis_msgs" else {}))
    empty, red, green = seen["calls"]
    assert [each["received"] for each in (empty, red, green)] == [False, True, True]
    assert red["results_by_then"] <= 2  # it answered before the task had ended
    outcomes = {result["id"]: result["status"] for result in seen["results"]}
    assert (outcomes[red["message"]], outcomes[green["message"]]) == ("done", "cancelled")
    assert seen["boxed"] == {"red_cube"}  # and not the blue one, whose command was latched
    assert any(task["steps"] for status in seen["statuses"] for task in status["tasks"])
    assert seen["poses"] > 10


def test_the_topic_works_without_the_interface_package():
    standing, seen = session("", "")
    assert "colcon build" in standing
    assert (len(seen["results"]), seen["boxed"]) == (1, set())
