"""The whole window with the emulator as its real arm, on virtual time."""

import math

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from app.core.events import Activity
from app.ui.modes.mood import Mood
from tests.app.ui.helpers import activate, activity, click, enter, open_session, until
from tests.emulated import owner_of_an_arm


async def turn_to(panel, name):
    click(panel.segments.buttons[name])
    await until(lambda: panel.pages[name].isVisible())
    return panel.pages[name]


async def test_a_real_arm_is_woken_jogged_taught_and_parked_on_quitting(english_system, monkeypatch):
    async with owner_of_an_arm(things=(), awake=False) as owner:
        await owner.real_arm.disconnect()
        monkeypatch.setattr("app.ui.session.live_companion", lambda *_: owner.companion)
        async with open_session() as session:
            window, panel, deeds = session.window, session.window.side.arm, session.arm.deeds
            banner, ball = window.header.arm_banner, session.modes.switcher.floating.ball
            assert banner.text() == "Simulation"
            await owner.real_arm.connect(owner.connection)
            assert banner.text() == "Real arm · torque off" and not panel.pages
            assert window.header.activity.text() == "Motors are off" and ball.signs.mood is Mood.LIMP
            assert "Motors are off" in session.modes.links.tray.toolTip()

            assert window.halt_banner.button.isHidden()
            QTest.keyClick(window, Qt.Key.Key_R, Qt.KeyboardModifier.ControlModifier)
            click(window.halt_banner.wake_button)
            await until(lambda: deeds.prompt is not None)
            click(window.header.stop_button)  # which also withdraws the question
            await until(lambda: deeds.under_way is None)
            assert not any(owner.torques)
            click(window.halt_banner.wake_button)
            await until(lambda: deeds.prompt is not None)
            click(deeds.prompt.choices["yes"])
            await until(lambda: deeds.under_way is None)
            assert banner.text() == "Real arm · torque on" and all(owner.torques)

            await activate(window)
            click(banner)
            teach = await turn_to(panel, "teach")
            enter(teach.pose_name, "<b>up</b>")
            jog = await turn_to(panel, "jog")
            click(jog.step.buttons["coarse"])
            click(jog.joints["shoulder_pan"].more)
            await until(lambda: activity(session) is Activity.MOVING)
            session.arm._open_wizard(for_leader=True)  # as by a button that is yet to be disabled
            assert not session.arm.wizards
            await until(lambda: owner.emulator.true_joints[0] > math.radians(12))
            await until(lambda: activity(session) is Activity.READY)
            jog.joints["gripper"].more.setDown(True)  # held, between two steps
            click(window.header.stop_button)
            assert not jog.joints["gripper"].more.isDown()
            await turn_to(panel, "teach")
            click(teach.poses.run_button)
            await until(lambda: owner.emulator.true_joints[0] < math.radians(3))

            await until(lambda: activity(session) is Activity.READY)
            owner.emulator.unplug()
            owner.wait(0.5)
            assert banner.text() == "Real arm · torque unknown"
            await until(lambda: teach.poses.objection.text() == "Not while no servo answers.")
            assert not teach.poses.run_button.isEnabled()
            owner.emulator.plug_in()
            owner.wait(2)
            await owner.companion.reset()

            window.close()
            await until(session.quit_wanted.is_set)
            assert not any(owner.torques) and banner.text() == "Simulation"
            assert owner.emulator.true_joints[1] < math.radians(-85)  # folded
