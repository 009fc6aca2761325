"""The window on the loop that it really has, against the stand-in."""

import asyncio

import pytest
from PySide6.QtWidgets import QWidget

from app.core.consent import CONVERSATION
from app.core.events import Confirmation, ConfirmationClosed, Preview
from app.gateways.openclaw.installation import Stage
from app.ui.chat.attachment import Attachment
from app.ui.chat.composer import MessageField
from app.ui.dialogs.confirmation import ConfirmationDialog
from app.ui.openclaw.window import OpenClawWindow
from app.ui.preferences import Preferences
from tests.app.gateways.openclaw.person import until
from tests.app.gateways.openclaw.stand_in import StandIn, bench_for, needs_a_shell

pytestmark = needs_a_shell


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    stand_in = StandIn(tmp_path / "stand-in", monkeypatch)
    yield stand_in
    stand_in.close()


async def wait(condition):
    await asyncio.wait_for(until(condition), 30)


async def press(button):
    await wait(lambda: button.isVisible() and button.isEnabled())
    button.click()


def turn_to(window, name):
    window.tabs[name].click()
    return window.pages.get(name)


def test_a_double_click_does_not_approve_the_next_question_too(appearance, shown):
    window, answers = shown(QWidget()), []
    dialog = ConfirmationDialog(appearance, window, None, MessageField(Attachment(appearance, window)))
    dialog.answered.connect(lambda *answer: answers.append(answer))
    for number in (-1, -2):
        dialog.ask(
            Confirmation(number, CONVERSATION, ("A task",), (), (), 30, Preview((), 0, (), frozenset()))
        )
    for button in (dialog.approve_button, dialog.approve_button, dialog.deny_button):
        button.click()
    assert answers == [(-1, True), (-2, False)]


@pytest.mark.journey
async def test_from_off_to_an_approved_task_and_every_page(stand_in, appearance, qtbot, tmp_path):
    (stand_in.folder / "bin" / "openclaw").unlink()
    preferences, started = Preferences(tmp_path / "settings.toml", stand_in.settings(enabled=False)), []
    async with bench_for(stand_in, preferences.settings) as bench:
        openclaw, bench.person.says = bench.openclaw, None
        preferences.changed.connect(lambda: openclaw.configure(preferences.settings))
        window = OpenClawWindow(
            appearance, preferences, openclaw, lambda work: started.append(asyncio.create_task(work)), None
        )
        qtbot.addWidget(window)
        window.show()
        dialog = ConfirmationDialog(appearance, window, None, MessageField(Attachment(appearance, window)))
        dialog.answered.connect(bench.companion.consent.answer)

        def relay(event):
            if isinstance(event, Confirmation):
                dialog.ask(event)
            elif isinstance(event, ConfirmationClosed):
                dialog.withdraw(event.id)

        bench.companion.subscribe(relay)
        assert turn_to(window, "skills") is None
        assert (window.not_yet.title.text(), stand_in.calls) == ("OpenClaw is turned off", "")

        status = turn_to(window, "status")
        for button in (status.switch, status.install, status.set_up, status.start):
            await press(button)
        await wait(lambda: openclaw.status.stage is Stage.RUNNING and status.is_free)
        assert not bench.person.asked

        tasks = turn_to(window, "task")
        stand_in.answers.extend(["<b>Done</b>", (500, {"error": {"message": "no credit"}})])
        tasks.field.setPlainText("Tidy <i>up</i>")
        await press(tasks.send)
        await wait(dialog.isVisible)
        assert dialog.exact_text.toPlainText().endswith("\n\nTidy <i>up</i>")
        assert not (dialog.player.isVisible() or stand_in.requests)
        await press(dialog.approve_button)
        await wait(lambda: "<b>Done</b>" in tasks.reading.toPlainText())
        assert (tasks.field.toPlainText(), tasks.badge.text()) == ("", "Answered")
        await press(tasks.forget)
        assert tasks.chosen is None

        errands, bench.person.says = turn_to(window, "errand"), True
        errands.field.setPlainText("Servos")
        await press(errands.send)
        await wait(lambda: "no credit" in errands.problem.words)

        tools = turn_to(window, "tools")
        tools.tool.setText("sessions_list")
        tools.arguments.setText("[")
        await press(tools.invoke)
        await wait(lambda: "not a JSON object" in window.problem.text())

        skills = turn_to(window, "skills")
        await press(skills.switch)
        await wait(lambda: skills.is_free)
        assert stand_in.config["skills"]["entries"] == {"tea": {"enabled": False}}

        config = turn_to(window, "config")
        await wait(lambda: config.is_free)
        assert not config.changes
        config.fields["tools.web.fetch.enabled"].click()
        await press(config.apply)
        await wait(lambda: config.is_free)
        assert stand_in.config["tools"]["web"] == {"fetch": {"enabled": False}}

        doctor = turn_to(window, "doctor")
        await press(doctor.check)
        await wait(lambda: "Only on loopback." in doctor.findings.toPlainText())

        await press(turn_to(window, "status").switch)
        await wait(lambda: not stand_in.has_process)
        window.close()
        await asyncio.gather(*started)
    preferences.close()
