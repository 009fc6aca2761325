"""The buttons of the task stack, with the real Companion and control process."""

import asyncio

import pytest

from app.core.events import Progress
from tests.app.ui.helpers import arm_under_way, cards, click, open_session, send, until

pytestmark = pytest.mark.usefixtures("english_system")


async def test_tasks_are_paused_resumed_and_cancelled_one_or_all():
    async with open_session() as session:
        window, bar = session.window, session.window.chat.task_bar

        async def states_become(*states):
            await until(lambda: tuple(view.card.progress for view in cards(window)) == states)

        assert bar.isHidden()
        send(window, "put the red cube in the box")
        await arm_under_way(session)
        assert bar.cancel_all_button.isHidden()
        click(bar.pause_button)
        await states_become(Progress.PAUSED)
        resting = session.companion.desk.joints
        await asyncio.sleep(0.3)
        assert session.companion.desk.joints == pytest.approx(resting, abs=0.02)
        assert bar.pause_button.isHidden()
        click(bar.resume_button)
        await states_become(Progress.RUNNING)

        send(window, "put the blue cube in the bowl")
        send(window, "put the green cube in the bowl")
        await until(lambda: bar.count.text() == "3 tasks")
        await until(cards(window)[1].cancel_button.isVisible)
        click(cards(window)[1].cancel_button)
        await until(lambda: bar.count.text() == "2 tasks")
        assert cards(window)[1].card.progress is Progress.CANCELLED
        click(bar.cancel_all_button)
        await states_become(*[Progress.CANCELLED] * 3)
        assert bar.isHidden()
        assert not any(view.cancel_button.isVisible() for view in cards(window))
