import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.providers.profiles import chat_model
from app.ui.chat.panel import ChatPanel
from scheduler.conditions import WindowMode
from tests.app.core.watching.monitor import as_png, drawn
from tests.app.ui.helpers import click, enter, notices, open_session, until
from tests.scripted_server import Reply, ScriptedServer

PNG = as_png(drawn("hello"))


def offer(formats):
    source = QMimeData()
    for kind, content in formats.items():
        source.setData(kind, content)
    return source


def drop_file(widget, path):
    source = QMimeData()
    source.setUrls([QUrl.fromLocalFile(path)])
    how = (Qt.DropAction.CopyAction | Qt.DropAction.MoveAction, source, Qt.LeftButton, Qt.ShiftModifier)
    drop = QDropEvent(QPointF(50, 50), *how)
    for event in (QDragEnterEvent(QPointF(50, 50), *how), drop):
        QApplication.sendEvent(widget, event)
    assert drop.isAccepted() and drop.dropAction() == Qt.DropAction.CopyAction


async def test_a_pasted_picture_goes_only_with_the_next_written_message(appearance, shown):
    chat, said = shown(ChatPanel(appearance)), []
    chat.said.connect(lambda text, _, picture: said.append((text, picture)))
    composer, field = chat.composer, chat.composer.field
    field.insertFromMimeData(offer({"image/png": PNG, "text/plain": b"cells"}))
    assert field.toPlainText() == "cells" and not composer.picture_chip.isVisible()

    field.insertFromMimeData(offer({"image/png": PNG}))
    chat.transcript.chosen.emit("yes")
    enter(field, "stop")
    enter(field, "read it")
    enter(field, "wave")
    assert said == [("yes", None), ("stop", None), ("read it", PNG), ("wave", None)]

    bitmap = QMimeData()
    bitmap.setImageData(QImage.fromData(PNG))
    field.insertFromMimeData(bitmap)
    await until(composer.send_button.isEnabled)
    assert not composer.picture_chip.thumbnail.pixmap().isNull()
    click(composer.picture_chip.remove_button)
    assert not composer.picture_chip.isVisible() and not composer.send_button.isEnabled()


@pytest.mark.usefixtures("english_system")
async def test_a_picture_dropped_on_the_ball_is_asked_about_and_a_bad_one_is_refused(tmp_path, monkeypatch):
    good, cut = tmp_path / "good.png", tmp_path / "cut.png"
    good.write_bytes(PNG)
    cut.write_bytes(PNG[:200])
    with ScriptedServer(Reply("A greeting.")) as server:
        async with open_session() as session:
            window, switcher = session.window, session.modes.switcher
            strip = switcher.floating.strip
            session.companion.watch.set_vision_model(chat_model(server.settings()))
            enter(window.chat.composer.field, "a draft", submit=False)
            drop_file(window.chat, cut)
            await until(
                lambda: notices(window) == ["“cut.png” is damaged or cut short. Save the picture again."]
            )
            with monkeypatch.context() as small:
                small.setattr("vision.pictures.MAX_MEGAPIXELS", 0.01)
                drop_file(window.chat.composer.field.viewport(), good)
                await until(lambda: "too large" in notices(window)[-1])
            assert window.chat.composer.field.toPlainText() == "a draft"
            assert not window.chat.composer.picture_chip.isVisible()

            window.chat.composer.field.clear()
            switcher.set_mode(WindowMode.BALL)
            drop_file(switcher.floating, good)
            await until(strip.picture_chip.isVisible)
            QTest.keyClick(strip.field, Qt.Key.Key_Return)
            await until(lambda: len(session.companion.history()) == 2)
            question, answer = session.companion.history()
            assert (question.text, question.has_picture) == ("What is in this picture?", True)
            assert answer.text.startswith("A greeting.") and not answer.has_picture
            assert window.chat.transcript.rows[0].picture_mark and not strip.picture_chip.isVisible()
