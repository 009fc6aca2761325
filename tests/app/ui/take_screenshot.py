"""Saves pictures of the real window in docs/images: window.png, timeline.png, duties.png and arm-panel.png.

Run from the repository's root:
    xvfb-run -a -s "-screen 0 2560x1600x24" python -m tests.app.ui.take_screenshot
"""

import asyncio
import os
import tempfile
from pathlib import Path

from PIL import Image
from PySide6.QtWidgets import QApplication

from app.evaluation.emulated import calibration_of
from app.ui.launch import make_event_loop
from app.ui.look.appearance import prepare_application
from robot.arm.emulator.emulator import Emulator
from robot.arm.emulator.serving import served
from robot.arm.hardware.calibration import Connection
from tests.app.ui.helpers import open_session, replies, send, until

FOLDER = Path(__file__).parents[3] / "docs" / "images"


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
        await asyncio.sleep(2)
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


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["DESKHAND_HOME"]:
        loop = make_event_loop(QApplication([]))
        prepare_application()
        loop.run_until_complete(take_screenshot())
        loop.run_until_complete(take_duties())
        loop.run_until_complete(take_arm_panel())
        loop.close()
    for picture in FOLDER.glob("*.png"):
        print(f"{picture}: {picture.stat().st_size // 1000} KB")
