import asyncio
from contextlib import asynccontextmanager

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from app.core.arm_setup.wizard import Step
from app.core.clock import VirtualClock
from app.core.companion import Companion
from app.storage.settings import Settings
from app.ui.arm_setup.dialog import ArmSetupDialog
from app.ui.preferences import Preferences
from robot.arm.feetech import table
from robot.arm.feetech.ports import open_bus
from robot.arm.hardware.calibrating import Stage
from robot.arm.local import LocalArm
from tests.app.core.arm_setup.bench import private_bench
from tests.app.ui.helpers import click, enter, until


@pytest.fixture
def bench(monkeypatch, tmp_path):
    with private_bench(monkeypatch, tmp_path) as bench:
        yield bench


@pytest.fixture
def opened(appearance, shown, tmp_path):
    @asynccontextmanager
    async def open_dialog(**options):
        companion = Companion(LocalArm(()), VirtualClock())
        preferences = Preferences(tmp_path / "settings.toml", Settings())
        parent = shown(QWidget())
        dialog = ArmSetupDialog(appearance, companion, preferences, asyncio.create_task, parent, **options)
        for view in (dialog.pose_view, dialog.live_view):
            view.shut_down()  # a drawing process takes longer to start than these tests to run
        dialog.begin()
        try:
            yield dialog, companion, preferences
        finally:
            await dialog.shut_down()
            preferences.close()

    return open_dialog


async def press_next(dialog):
    def place():
        return wizard.step, wizard.round and wizard.round.stage

    await until(dialog.next_button.isEnabled)
    wizard = dialog.wizard
    before = place()
    click(dialog.next_button)
    await until(lambda: place() != before and not wizard.is_busy)


async def test_three_clicks_connect_a_sound_arm_and_remember_its_port(bench, opened):
    _, port = bench.plug_in()
    async with opened() as (dialog, companion, preferences):
        await press_next(dialog)
        assert [cell.text() for cell in dialog.check.table.cells[6].values()][1::4] == ["12.0 V", "Off"]
        await press_next(dialog)
        assert not dialog.isModal() and dialog.stop_button.isVisible() and dialog.live_view.isVisible()
        assert not dialog.last_look.objects.buttons["camera"].isEnabled()
        await press_next(dialog)
        assert companion.real_arm.status.port == preferences.settings.real_arm.port == port
        assert not dialog.isVisible()


async def test_a_leader_is_released_only_when_supported_and_closing_says_what_is_left(bench, opened):
    emulator, port = bench.plug_in(is_likely=False)
    with open_bus(port) as bus:
        bus.sync_write(table.TORQUE_ENABLE, dict.fromkeys(emulator.servos, 1))
    async with opened(for_leader=True) as (dialog, companion, preferences):
        wizard, leaders = dialog.wizard, []
        dialog.ready.connect(leaders.append)
        enter(dialog.port.field, port, submit=False)
        await press_next(dialog)
        await press_next(dialog)
        click(dialog.last_look.mismatch)
        await until(lambda: wizard.step is Step.CHOOSE and not wizard.is_busy)
        click(dialog.choose.options.buttons[0])
        await press_next(dialog)
        assert dialog.torque.text() == "Torque on" and not dialog.next_button.isEnabled()
        QTest.keyClick(dialog.focusWidget(), Qt.Key.Key_Space)
        await press_next(dialog)
        assert wizard.round.stage is Stage.REFERENCE and dialog.torque.text() == "Torque off"

        dialog.close()
        await until(lambda: "old one" in dialog.news.label.text() and not wizard.is_busy)
        click(dialog.choose.options.buttons[1])
        await press_next(dialog)
        await press_next(dialog)
        assert [leader.port for leader in leaders] == [preferences.settings.real_arm.leader_port] == [port]
        assert companion.real_arm.status is None
