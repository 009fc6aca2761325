import signal
import subprocess
import sys

import pytest

from tests.app.cli.command import DESKHAND, as_json, deskhand

pytestmark = pytest.mark.journey


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without a display")
def test_with_no_display_the_conversation_opens_in_the_terminal():
    done = deskhand(
        stdin="把红色方块放进盒子\nwhat is in the box?\n", DISPLAY="", WAYLAND_DISPLAY="", QT_QPA_PLATFORM=""
    )
    assert (done.returncode, "terminal" in done.stderr) == (0, True)
    assert "已把红色方块放到灰色盒子里" in done.stdout
    assert "red cube" in done.stdout.splitlines()[-1]


def start_moving():
    chat = subprocess.Popen(
        [DESKHAND, "chat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    )
    chat.stdin.write("put all the cubes in the box\n")
    chat.stdin.flush()
    next(line for line in chat.stdout if "Pick up" in line)
    return chat


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_stops_the_arm_and_does_not_quit():
    with start_moving() as chat:
        chat.send_signal(signal.SIGINT)
        assert "Stop was pressed" in next(line for line in chat.stdout if "halted" in line)
        assert "ready again" in chat.communicate("reset\n", timeout=60)[0]
    assert chat.returncode == 0


def test_after_a_kill_the_task_is_offered_and_not_restarted():
    with start_moving() as chat:
        chat.kill()
    assert "closed unexpectedly in the middle of “put all the cubes in the box”" in deskhand("chat").stdout
    assert [each["status"] for each in as_json("trace", "list")["traces"]] == ["failed"]
