import asyncio
import sys
import threading

import pytest
from PySide6.QtWidgets import QPushButton

from app.core.events import Activity
from app.ui.failures import reporting_failures
from app.ui.help.failure import FailureDialog
from robot.phrase import Phrase
from tests.app.ui.helpers import (
    activate,
    activity,
    arm_under_way,
    click,
    open_session,
    send,
    type_into,
    until,
)

pytestmark = pytest.mark.usefixtures("english_system")


def fail(*_):
    raise ValueError("<b>planted</b>")


async def fail_later():
    fail()


async def test_slots_tasks_callbacks_and_threads_are_all_heard_on_the_loop(application, caplog):
    heard, button = [], QPushButton()
    button.clicked.connect(fail)
    with reporting_failures(lambda error: heard.append((str(error), threading.current_thread()))):
        button.click()
        asyncio.get_running_loop().call_soon(fail)
        asyncio.create_task(fail_later())  # noqa: RUF006 - nobody awaits it
        for target in (sys.exit, fail):  # leaving a thread is no failure
            thread = threading.Thread(target=target)
            thread.start()
            thread.join()
        await until(lambda: len(heard) == 4)
        await asyncio.sleep(0)
    assert heard == [("<b>planted</b>", threading.main_thread())] * 4
    assert "planted" in caplog.text


@pytest.mark.journey
async def test_a_storm_of_errors_halts_the_arm_and_shows_one_dialog(caplog):
    loop = asyncio.get_running_loop()
    async with open_session() as session:
        window = session.window
        send(window, "put the red cube in the box")
        await arm_under_way(session)
        with reporting_failures(session.report_failure):
            for _ in range(200):
                loop.call_soon(fail)
            await until(lambda: activity(session) is Activity.HALTED)
            (dialog,) = window.findChildren(FailureDialog)
            assert dialog.isVisible()
            assert dialog.cause.text() == "ValueError: <b>planted</b>"
            assert dialog.more.text().startswith("200 errors")
            assert caplog.text.count("Unexpected failure") == 3  # the 1st, the 10th and the 100th

            await activate(dialog)
            type_into(dialog.close_button, "go on")
            assert window.chat.composer.field.toPlainText() == "go on"
            window.chat.composer.field.clear()
            click(dialog.close_button)
            loop.call_soon(fail)
            await asyncio.sleep(0.05)
            assert dialog.isHidden()  # the same error, and it stopped nothing

            click(window.halt_banner.button)
            await until(lambda: activity(session) is Activity.READY)
            send(window, "put the blue cube in the box")
            await arm_under_way(session)
            unsubscribe = session.companion.subscribe(fail)
            session.companion.notice(Phrase("control.nothing_to_stop"))
            unsubscribe()
            await until(lambda: activity(session) is Activity.HALTED)
            assert dialog.isVisible()
