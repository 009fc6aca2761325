"""The pages on their own, shown values directly."""

import math
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from app.core.events import Activity, ActivityChanged
from app.core.manual.state import ManualState, Running
from app.core.wording import catalogue
from app.ui.arm.health import HealthPage
from app.ui.arm.jog import JogPage
from app.ui.arm.situation import Deed, Situation
from app.ui.banners import HaltBanner
from robot.arm.feetech.table import Alarm
from robot.arm.hardware.status import ArmStatus, ServoHealth, Torque
from robot.arm.so101 import So101
from robot.phrase import Language
from tests.app.ui.helpers import click

READY, MOVING, HALTED = map(ActivityChanged, (Activity.READY, Activity.MOVING, Activity.HALTED))
LIMP = ActivityChanged(Activity.HALTED, is_limp=True)


def status(**changes):
    servos = (ServoHealth(joint, True, True, 0.5, -0.25, 12.04, 31, ()) for joint in So101.joint_names)
    return ArmStatus("COM3", tuple(replace(servo, **changes) for servo in servos), 0.02)


@pytest.mark.parametrize(
    ("situation", "allowed", "can_move"),
    [
        (Situation(READY), "", True),
        (Situation(LIMP, status(has_torque=False)), "wake hold remember disconnect", False),
        (Situation(READY, status()), "wake rest go_limp disconnect", True),
        (Situation(HALTED, status()), "go_limp disconnect", False),
        (Situation(HALTED, status(answers=False)), "disconnect", False),
        (Situation(MOVING, status()), "disconnect", False),
        (Situation(MOVING, status(), ManualState(Running.JOG)), "disconnect", True),
        (Situation(READY, status(), under_way=Deed.GO_LIMP), "", False),
    ],
)
def test_only_what_can_be_done_is_offered(situation, allowed, can_move):
    assert [deed for deed in Deed if situation.objection_to(deed) is None] == allowed.split()
    assert (situation.objection_to_moving is None) is can_move


def test_every_state_alarm_and_joint_has_words():
    keys = [f"{table}.{torque}" for torque in Torque for table in ("banner", "torque")]
    keys += [f"deed.{deed}.{part}" for deed in Deed for part in ("name", "hint")]
    keys += [f"trouble.{alarm.name.lower()}" for alarm in Alarm]
    keys += [f"joint.{joint}" for joint in So101.joint_names]
    keys += [f"running.{running}" for running in Running if running is not Running.JOG]
    assert not {f"ui.arm.{key}" for key in keys} - catalogue(Language.ENGLISH).keys()


def test_health_names_each_trouble_and_shows_no_stale_numbers(appearance, shown):
    page = shown(HealthPage(appearance, So101.joint_names))
    pan, lift, elbow, *others = status().servos
    servos = (pan, replace(lift, alarms=("overheat",)), replace(elbow, answers=False), *others)
    page.show_status(replace(status(), servos=servos))
    assert [cell.text() for cell in page.cells["shoulder_pan"]] == ["29°", "25%", "12.0", "31", "On"]
    assert {cell.text() for cell in page.cells["elbow_flex"]} == {"–"}
    assert "Shoulder lift: too hot" in page.verdict.words and "Elbow: no answer" in page.verdict.words
    assert page.link.text().endswith("2.0%")


def test_the_arrow_keys_jog_by_the_chosen_step(appearance, shown):
    page, jogs = shown(JogPage(appearance, So101.joint_names)), []
    page.joint_jogged.connect(lambda joint, angle: jogs.append((joint, round(math.degrees(angle)))))
    page.tip_jogged.connect(jogs.append)
    page.joints["shoulder_pan"].setFocus()
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_Left):
        QTest.keyClick(page.focusWidget(), key)
    click(page.mode.buttons["tip"])
    click(page.step.buttons["coarse"])
    click(page.axes["y"].less)
    assert jogs == [("shoulder_pan", 5), ("shoulder_lift", -5), (0, -0.02, 0)]
    assert page.axes["y"].less.accessibleName() == "Sideways: Left"


def test_problem_14_an_arm_that_partly_holds_is_not_called_free_to_move(appearance, shown):
    banner = shown(HaltBanner(appearance))
    banner.show_activity(LIMP)
    banner.show_torque(Torque.MIXED)
    assert banner.title.text() == "Some motors are off" and "do not force" in banner.detail.text()
