"""Real key presses, on an X server of the tests' own."""

import signal
import subprocess
import sys

import pytest

from app.ui.system.links import SWITCH
from tests.app.ui.system.desktop import findings, remark, running, until

pytestmark = pytest.mark.usefixtures("x11")
STOP, SUMMON = "ctrl+shift+F9", "ctrl+shift+F7"
OTHER_PROGRAM = """
from PySide6.QtGui import QGuiApplication, QKeySequence, QWindow
class Window(QWindow):
    def exposeEvent(self, event): self.requestActivate()
    def focusInEvent(self, event): print("focus", flush=True)
    def keyPressEvent(self, event): print(QKeySequence(event.key()).toString(), flush=True)
application = QGuiApplication()
window = Window()
window.show()
application.exec()
"""


def xdotool(*arguments):
    subprocess.run(["xdotool", *arguments], check=True)


def test_shortcuts_work_while_another_program_has_the_focus_and_it_keeps_its_other_keys(qtbot, link):
    linked = link()
    with running(sys.executable, "-c", OTHER_PROGRAM) as other:
        assert other.stdout.readline() == "focus\n"
        xdotool("key", STOP, "F7", SUMMON, "z")
        typed = list(iter(other.stdout.readline, "Z\n"))
    until(qtbot, lambda: len(linked.heard) == 2)
    assert linked.heard == ["stop", "summon"]
    assert [key for key in typed if key.startswith("F")] == ["F7\n"]
    assert linked.problems == []


def test_num_lock_and_caps_lock_make_no_difference(qtbot, link):
    linked = link()
    xdotool("key", "Num_Lock", STOP, "Caps_Lock", STOP, "Num_Lock", STOP, "Caps_Lock", SUMMON)
    until(qtbot, lambda: "summon" in linked.heard)
    assert linked.heard == ["stop"] * 3 + ["summon"]


def test_a_change_takes_effect_and_gives_back_the_old_keys(qtbot, link):
    linked = link()
    linked.preferences.change("desktop", stop_shortcut="Meta+Alt+S")
    xdotool("key", STOP, "super+alt+s", SUMMON)
    until(qtbot, lambda: "summon" in linked.heard)
    assert linked.heard == ["stop", "summon"]
    assert remark(link(), "stop") == "Works in every program: Ctrl+Shift+F9"


def test_keys_that_are_taken_are_reported_from_the_loop_and_closing_frees_them(qtbot, link):
    first, second = link(summon_shortcut=""), link()
    assert second.problems == []
    until(qtbot, lambda: second.problems)
    (problem,) = second.problems
    assert "Stop does not work" in problem
    assert "already uses Ctrl+Shift+F9" in problem
    first.links.close()
    assert not findings(link()).shortcuts["stop"].is_problem


@pytest.mark.parametrize(
    ("keys", "cause"),
    [("Ctrl+Banana", '"Banana" is not a key'), ("shift+ctrl+f9", "other shortcut"), ("F20", "has no key")],
)
def test_a_bad_shortcut_in_the_file_is_reported_and_stop_still_works(qtbot, link, keys, cause):
    linked = link(summon_shortcut=keys)
    xdotool("key", STOP)
    until(qtbot, lambda: linked.problems and linked.heard)
    assert cause in linked.problems[0]
    assert linked.heard == ["stop"]


def test_switched_off_it_takes_no_keys(link, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv(SWITCH, "off")
        unlinked = link()
    assert (unlinked.links.idle_seconds(), unlinked.links.notify("Hello")) == (None, False)
    assert not findings(link()).shortcuts["stop"].is_problem


def test_idle_time_grows_until_there_is_input(qtbot, link):
    links = link().links

    def is_reset_by_input():
        before = links.idle_seconds()
        if before is None or before < 0.2:
            return False
        xdotool("key", "shift")
        after = links.idle_seconds()
        return after is not None and after < before

    until(qtbot, is_reset_by_input)
    links.close()
    assert links.idle_seconds() is None


def test_a_frozen_x_server_is_not_waited_for(qtbot, link, x11):
    links = link().links
    x11.send_signal(signal.SIGSTOP)
    try:
        until(qtbot, lambda: links.idle_seconds() is None)
    finally:
        x11.send_signal(signal.SIGCONT)
    until(qtbot, lambda: links.idle_seconds() is not None)
