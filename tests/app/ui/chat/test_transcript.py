from datetime import UTC, datetime

import pytest
from PySide6.QtWidgets import QAbstractSlider, QApplication

from app.core.events import Message, Progress, Role, StepCard, TaskCard
from app.ui.chat.messages import CodeBlock, UserMessage
from app.ui.chat.transcript import MOST_ROWS, SLIDE, Transcript


def message(text, role=Role.USER, choices=()):
    return Message("main", role, text, datetime.now(UTC), choices)


@pytest.fixture
def transcript(appearance, shown):
    return shown(Transcript(appearance))


def is_in_view(transcript, row):
    top = row.y() - transcript.verticalScrollBar().value()
    return row.isVisible() and top >= 0 and top + row.height() <= transcript.viewport().height()


def test_the_welcome_gives_way_to_the_conversation(qtbot, transcript):
    with qtbot.waitSignal(transcript.chosen) as chosen:
        transcript.welcome.examples[0].click()
    transcript.add_message(message(chosen.args[0]))
    assert not transcript.welcome.isVisible()
    transcript.clear()
    assert transcript.welcome.isVisible()


def test_rows_that_are_let_go_for_a_move_come_back(transcript):
    for number in range(20):
        transcript.add_message(message(str(number)))
    transcript.travel_light()
    assert [row.text.toPlainText() for row in transcript.rows] == list(map(str, range(20 - SLIDE, 20)))
    assert len(transcript.findChildren(UserMessage)) == SLIDE
    transcript.older_button.click()
    transcript.travel_light()  # the user is reading now
    assert [row.text.toPlainText() for row in transcript.rows] == list(map(str, range(20)))


def test_the_users_text_stays_text_and_is_all_shown(qtbot, transcript):
    text = "<b>bold</b> **not** &amp; " + "x" * 300
    transcript.add_message(message(text))
    block = transcript.rows[0].text
    qtbot.waitUntil(lambda: is_in_view(transcript, transcript.rows[0]))
    assert block.toPlainText() == text
    assert block.document().size().width() <= block.width() < transcript.width()
    assert block.document().size().height() <= block.height()


@pytest.mark.parametrize("text", ["hi", "Put the red cube in the box", "把红色方块放进盒子"])
def test_a_short_message_takes_one_line(qtbot, transcript, text):
    transcript.add_message(message(text))
    block = transcript.rows[0].text
    qtbot.waitUntil(lambda: block.isVisible() and block.width() < transcript.width() * 0.7)
    assert block.document().firstBlock().layout().lineCount() == 1


def test_code_can_be_copied(transcript):
    transcript.add_message(message("Try:\n```\na < b\n  c\n```", Role.ASSISTANT))
    transcript.findChild(CodeBlock).copy_button.click()
    assert QApplication.clipboard().text() == "a < b\n  c"


def test_choices_answer_until_the_user_says_something(qtbot, transcript):
    transcript.add_message(message("Which?", Role.ASSISTANT, ("salt & pepper", "the glass")))
    first = transcript.rows[0].choices[0]
    with qtbot.waitSignal(transcript.chosen) as chosen:
        first.click()
    assert chosen.args == ["salt & pepper"]
    transcript.add_message(message("salt & pepper"))
    assert first.isHidden()


def test_choices_from_an_earlier_run_are_not_offered(transcript):
    transcript.add_older([message("Which?", Role.ASSISTANT, ("this",))], has_more=False)
    assert transcript.rows[0].choices[0].isHidden()


def test_a_card_is_updated_in_place(transcript):
    steps = (StepCard("Pick <it> up", Progress.RUNNING), StepCard("Put it down", Progress.PENDING))
    transcript.show_card(TaskCard(1, "main", "Move it", Progress.RUNNING, steps))
    transcript.show_card(
        TaskCard(1, "main", "Move it", Progress.FAILED, (StepCard("Pick <it> up", Progress.FAILED),))
    )
    (card,) = transcript.rows
    assert card.state.text() == "Failed"
    assert [step.label.accessibleName() for step in card.steps] == ["Pick <it> up: Failed"]


def test_it_follows_new_messages_unless_the_user_is_reading(qtbot, transcript):
    for number in range(20):
        transcript.add_message(message(f"number {number}"))
    qtbot.waitUntil(lambda: is_in_view(transcript, transcript.rows[-1]))
    bar = transcript.verticalScrollBar()
    bar.triggerAction(QAbstractSlider.SliderAction.SliderToMinimum)
    length = bar.maximum()
    transcript.add_message(message("Done.", Role.ASSISTANT))
    qtbot.waitUntil(lambda: bar.maximum() > length)
    assert bar.value() == 0


def test_a_long_conversation_keeps_few_rows_and_loses_nothing(qtbot, transcript):
    transcript.add_older([message(f"number {number}") for number in range(70)], has_more=False)
    while transcript.older_button.isVisible():
        transcript.verticalScrollBar().triggerAction(QAbstractSlider.SliderAction.SliderToMinimum)
        being_read = transcript.rows[0]
        transcript.older_button.click()
        qtbot.waitUntil(lambda row=being_read: row.y() > 200 and is_in_view(transcript, row))
        assert len(transcript.rows) <= MOST_ROWS
    assert transcript.rows[0].message.text == "number 0"

    transcript.newer_button.click()
    assert transcript.rows[-1].message.text == "number 41"
    transcript.add_message(message("back to now"))
    assert [row.message.text for row in transcript.rows[-2:]] == ["number 69", "back to now"]
    qtbot.waitUntil(lambda: is_in_view(transcript, transcript.rows[-1]))
