import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from app.perception.observer import Glimpse
from app.providers.profiles import chat_model
from app.storage import paths
from app.storage.settings_file import load_settings
from app.ui.camera.choices import CameraChoices
from app.ui.camera.marks import marks_of
from app.ui.camera.picture import Picture
from robot.phrase import Language
from robot.world.desk import Desk
from tests.app.cameras.hardware import write_video
from tests.app.ui.helpers import click, open_session, replies, send, until
from tests.desks import cube
from tests.scripted_server import ScriptedServer
from vision.desk.camera import STANDARD
from vision.desk.detection import Detection, View

pytestmark = pytest.mark.usefixtures("english_system")


async def test_a_thing_is_named_and_flagged_and_another_camera_is_chosen(tmp_path):
    async with open_session() as session:
        window, eyes = session.window, session.companion.eyes
        page, views = window.desk_panel.camera, window.desk_panel.views.buttons
        picture, form, choices = page.picture, page.form, page.choices
        assert not eyes.is_watching
        click(views["camera"])
        await until(lambda: picture.marks and not picture.image.isNull())
        marks = {mark.words: mark for mark in picture.marks}
        assert {"red cube", "gray box", "glass · fragile"} <= set(marks)
        QTest.keyClick(picture, Qt.Key.Key_Right)
        assert form.thing.currentText() == "orange bowl"
        click(picture, picture.box_of(marks["red cube"]).center().toPoint())
        assert window.focusWidget() is form.names

        with ScriptedServer("eraser") as server:
            session.companion.watch.set_vision_model(chat_model(server.settings()))
            click(form.ask_button)
            await until(lambda: form.names.text() == "eraser")
        assert not eyes.desk[picture.selected].names
        form.fragile.click()
        click(form.save_button)
        assert choices.by_camera.isChecked() and "eraser · fragile" in [mark.words for mark in picture.marks]
        send(window, "put the eraser in the box")
        await until(lambda: replies(window))
        assert replies(window)[-1].startswith("The eraser is fragile.")
        await session.companion.say("no")

        video = write_video(tmp_path / "desk.avi", [np.zeros((48, 64, 3), np.uint8)])
        choices.chooser.fileSelected.emit(video.removeprefix("video:"))
        await until(lambda: picture.image.width() == 64)
        assert not (picture.marks or eyes.by_camera or choices.by_camera.isChecked())
        assert "another desk" in choices.objection.text() and not choices.by_camera.isEnabled()
        session.preferences.change("quiet", pause_watching=True)
        assert picture.image.isNull() and "paused" in picture.message
    assert load_settings(paths.settings_path()).camera.desk == video


def test_twins_are_numbered_and_an_unplugged_camera_stays_chosen(appearance, shown):
    one, other = "webcam:Cam|0|usb-2", "webcam:Cam|0|usb-3"
    choices = shown(CameraChoices(appearance))
    choices.show_cameras(one, other)
    choices.show_webcams([other])
    assert [each.currentText() for each in choices.lists.values()] == ["Cam #1 (not connected)", "Cam #2"]


def test_stacks_are_told_and_an_intruder_is_marked_but_cannot_be_named(appearance, shown):
    def corner(left):
        return ((left, 100), (left + 80, 100), (left + 80, 180))

    base = cube("red", 0.2, 0)
    desk = Desk((base, cube("blue", 0.2, 0).standing_at(0.2, 0, base.top)))
    found = [
        Detection("cube", "", each.size, each.position, 0, corner(200 * n))
        for n, each in enumerate(desk.things)
    ]
    frame, ids = np.zeros((720, 1280, 3), np.uint8), tuple(thing.id for thing in desk.things)
    glimpse = Glimpse(frame, STANDARD, View(tuple(found), (corner(900),)), ids, desk, (), is_first=True)
    picture, chosen = shown(Picture(appearance, "camera.picture"), (640, 360)), []
    picture.chosen.connect(chosen.append)
    picture.show_frame(frame)
    picture.show_marks(marks_of(glimpse, desk, Language.ENGLISH), None)
    assert [mark.words for mark in picture.marks] == ["red cube", "blue cube · on red cube", "Unknown"]
    assert picture.grab().toImage().pixelColor(470, 50).red() > 200
    for mark in picture.marks:
        click(picture, picture.box_of(mark).center().toPoint())
    assert chosen == [*ids, None]
