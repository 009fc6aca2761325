"""Saves pictures of the real window in docs/images: all but that of the arm's wizard.

Run from the repository's root:
    xvfb-run -a -s "-screen 0 2560x1600x24" python -m tests.app.ui.take_screenshot
"""

import asyncio
import os
import tempfile
from pathlib import Path
from unittest.mock import patch

from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QApplication

from app.core.events import Activity
from app.evaluation.emulated import calibration_of
from app.ui.launch import make_event_loop
from app.ui.look.appearance import prepare_application
from app.ui.modes.mood import Signs
from robot.arm.emulator.emulator import Emulator
from robot.arm.emulator.serving import served
from robot.arm.hardware.calibration import Connection
from scheduler.conditions import WindowMode
from tests.app.ui.helpers import activate, enter, open_session, replies, send, until

FOLDER = Path(__file__).parents[3] / "docs" / "images"
BACKDROP = QColor("#c9d3dc")
FACES = (
    Signs(),
    Signs(Activity.PLANNING),
    Signs(Activity.MOVING),
    Signs(is_watching=True),
    Signs(Activity.WAITING),
    Signs(Activity.HALTED),
)


async def take_screenshot():
    async with open_session() as session:
        window, companion = session.window, session.companion
        session.preferences.change("window", language="en", theme="light")
        window.resize(1240, 760)
        for count, sentence in enumerate(("What is on the desk?", "把蓝色方块叠在绿色方块上"), start=1):
            send(window, sentence)
            await until(lambda count=count: len(replies(window)) == count)
        session.preferences.change("arm", speed=0.5)
        await asyncio.sleep(1)
        send(window, "Put the red cube in the box")
        await until(
            lambda: companion.desk.held == "red_cube" and companion.desk["red_cube"].xy[1] > 0.005, 60
        )
        # The view is drawn at its best only at rest, so hold the window on this moment while the arm goes on.
        window.show_event = lambda event: None
        await asyncio.sleep(8)
        window.grab().save(str(FOLDER / "window.png"), quality=0)  # for PNG, the strongest compression
        window.resize(1340, 760)
        window.open_side("timeline")
        await asyncio.sleep(3)
        window.grab().save(str(FOLDER / "timeline.png"), quality=0)


async def take_duties():
    async with open_session() as session:
        window = session.window
        window.open_side("duties")
        session.companion.clear_history()
        window.chat.clear()
        sentences = (
            "Remind me every hour to stretch",
            "明天早上九点把蓝色方块放到垫子上",
            "Every weekday at 6 pm tidy the desk",
        )
        for count, sentence in enumerate(sentences, start=1):
            send(window, sentence)
            await until(lambda count=count: len(replies(window)) == count)
        await asyncio.sleep(3)
        window.grab().save(str(FOLDER / "duties.png"), quality=0)


async def take_arm_panel():
    emulator, path = Emulator(), FOLDER / "arm-panel.png"
    with served(emulator) as port:
        async with open_session() as session:
            window, real_arm = session.window, session.companion.real_arm
            session.companion.clear_history()
            window.chat.clear()
            window.resize(1300, 660)
            window.open_side("arm")
            window.side.arm.segments.buttons["health"].click()
            assert await real_arm.connect(Connection(port, calibration_of(emulator))) is None
            assert await real_arm.wake() is None
            await asyncio.sleep(4)
            window.grab().save(str(path))
    Image.open(path).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2).save(
        path, optimize=True
    )


def backdrop(width, height):
    picture = QImage(width, height, QImage.Format.Format_RGB32)
    picture.fill(BACKDROP)
    return picture


def paste(picture, corner, floating, *others):
    """With the floating window's bottom right at `corner`, and the others where they are beside it."""
    shift = corner - floating.geometry().bottomRight()
    with QPainter(picture) as painter:
        for surface in (floating, *others):
            painter.drawPixmap(surface.pos() + shift, surface.grab())


async def take_modes():
    modes, faces = backdrop(920, 680), backdrop(110 * len(FACES) + 10, 120)
    with patch("app.ui.modes.desktop.has_compositor", return_value=True):  # for round corners and shadows
        async with open_session() as session:
            window, switcher, bubble = session.window, session.modes.switcher, session.modes.herald.bubble
            floating = switcher.floating
            session.companion.clear_history()
            window.chat.clear()
            switcher.set_mode(WindowMode.COMPACT)
            enter(switcher.field, "put the cube on the pad")
            await until(lambda: bubble.choices)
            await asyncio.sleep(1)
            paste(modes, QPoint(440, 660), floating, bubble)

            bubble.choices[1].click()
            await until(lambda: len(replies(window)) == 2)
            enter(switcher.field, "remind me in 5 seconds to stretch")
            await until(lambda: len(replies(window)) == 3)
            switcher.set_mode(WindowMode.BALL)
            bubble.clear()
            await until(lambda: len(replies(window)) == 4)
            await asyncio.sleep(1)
            paste(modes, QPoint(440, 340), floating, bubble)

            switcher.set_mode(WindowMode.FULL)
            await activate(floating)
            await asyncio.sleep(1)
            paste(modes, QPoint(900, 660), floating)

            switcher.set_mode(WindowMode.BALL)
            await asyncio.sleep(1)
            for index, signs in enumerate(FACES, start=1):
                floating.ball.show_signs(signs)
                paste(faces, QPoint(110 * index, 110), floating)
    modes.save(str(FOLDER / "modes.png"), quality=0)
    faces.save(str(FOLDER / "ball.png"), quality=0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["DESKHAND_HOME"]:
        loop = make_event_loop(QApplication([]))
        prepare_application()
        loop.run_until_complete(take_screenshot())
        loop.run_until_complete(take_duties())
        loop.run_until_complete(take_arm_panel())
        loop.run_until_complete(take_modes())
        loop.close()
    for picture in FOLDER.glob("*.png"):
        print(f"{picture}: {picture.stat().st_size // 1000} KB")
