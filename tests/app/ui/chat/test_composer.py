import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication

from app.ui.chat.composer import Composer


@pytest.fixture
def composer(appearance, shown):
    return shown(Composer(appearance), (400, 100))


@pytest.fixture
def sent(composer):
    sentences = []
    composer.submitted.connect(sentences.append)
    return sentences


def test_enter_sends_and_shift_enter_breaks_the_line(qtbot, composer, sent):
    one_line = composer.field.height()
    qtbot.keyClicks(composer.field, "wave")
    qtbot.keyClick(composer.field, Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    qtbot.keyClicks(composer.field, "twice")
    assert composer.field.height() > one_line
    qtbot.keyClick(composer.field, Qt.Key.Key_Return)
    assert sent == ["wave\ntwice"]
    assert composer.field.toPlainText() == ""


def test_blanks_are_not_sent(qtbot, composer, sent):
    qtbot.keyClicks(composer.field, "  ")
    qtbot.keyClick(composer.field, Qt.Key.Key_Return)
    assert sent == []
    assert not composer.send_button.isEnabled()


def test_enter_does_not_send_while_an_input_method_composes(qtbot, composer, sent):
    composer.field.insertPlainText("拿起")
    QApplication.sendEvent(composer.field, QInputMethodEvent("fang kuai", []))
    qtbot.keyClick(composer.field, Qt.Key.Key_Return)
    assert sent == []

    commit = QInputMethodEvent()
    commit.setCommitString("方块")
    QApplication.sendEvent(composer.field, commit)
    qtbot.keyClick(composer.field, Qt.Key.Key_Return)
    assert sent == ["拿起方块"]


def test_up_recalls_and_down_brings_the_draft_back(qtbot, composer):
    composer.field.remember(["first", "second", "second"])
    qtbot.keyClicks(composer.field, "draft")
    seen = []
    for key in [Qt.Key.Key_Up] * 3 + [Qt.Key.Key_Down] * 3:
        qtbot.keyClick(composer.field, key)
        seen.append(composer.field.toPlainText())
    assert seen == ["second", "first", "first", "second", "draft", "draft"]


def test_up_moves_within_several_lines_first(qtbot, composer):
    composer.field.remember(["earlier"])
    composer.field.insertPlainText("one\ntwo")
    qtbot.keyClick(composer.field, Qt.Key.Key_Up)
    assert composer.field.toPlainText() == "one\ntwo"
