"""What is asked before the motors go on or off, with the emulator's servos as the truth."""

import asyncio

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from app.ui.arm.deeds import COUNTDOWN_SECONDS, Deeds
from app.ui.arm.situation import Deed
from robot.arm.so101 import So101
from tests.app.ui.helpers import click, until
from tests.emulated import owner_of_an_arm


@pytest.fixture
def deeds_of(qtbot, appearance):
    window = QWidget()
    qtbot.addWidget(window)
    appearance.dress(window)
    return lambda owner: Deeds(appearance, owner.companion, window)


async def asked(deeds, heading):
    await until(lambda: deeds.prompt is not None and heading in deeds.prompt.heading.text())
    return deeds.prompt


async def test_torque_goes_off_only_when_the_countdown_runs_out(deeds_of):
    async with owner_of_an_arm(things=(), posture=So101.home) as owner:
        deeds = deeds_of(owner)
        doing = asyncio.create_task(deeds.do(Deed.GO_LIMP))
        QTest.keyClick((await asked(deeds, "it will drop")).focusWidget(), Qt.Key.Key_Return)
        await doing

        for is_called_off in (True, False):
            doing = asyncio.create_task(deeds.do(Deed.GO_LIMP))
            click((await asked(deeds, "it will drop")).choices["soon"])
            for left in range(COUNTDOWN_SECONDS, 0, -1):
                await asked(deeds, f"Torque off in {left}")
                assert all(owner.torques)
                if is_called_off and left == 1:
                    deeds.call_off()
                owner.clock.advance(1)
            await doing
            assert owner.torques == [is_called_off] * 6


@pytest.mark.parametrize(
    ("choice", "quits", "holds"), [(None, False, True), ("leave", True, True), ("release", True, False)]
)
async def test_problem_19_an_arm_that_cannot_be_parked_is_released_only_on_request(
    deeds_of, choice, quits, holds
):
    async with owner_of_an_arm(things=(), posture=So101.home) as owner:
        deeds = deeds_of(owner)
        owner.arm.stop()
        leaving = asyncio.create_task(deeds.leave_to_quit())
        prompt = await asked(deeds, "could not be parked")
        assert "halted" in prompt.reason.label.text() and all(owner.torques)
        click(prompt.choices[choice] if choice else prompt.decline_button)
        assert await leaving is quits
        assert owner.torques == [holds] * 6
        assert (owner.real_arm.status is None) is quits


async def test_problem_19_no_release_is_offered_over_a_cable_that_is_out(deeds_of):
    async with owner_of_an_arm(things=(), posture=So101.home) as owner:
        deeds = deeds_of(owner)
        owner.emulator.unplug()
        owner.wait(0.5)
        leaving = asyncio.create_task(deeds.leave_to_quit())
        prompt = await asked(deeds, "could not be parked")
        assert list(prompt.choices) == ["leave"]
        prompt.close()
        assert not await leaving
