"""How long each thing a user can do holds up the event loop. The arm halts at about 150 ms.

Run from the repository's root, with a display: python -m tests.app.ui.measure_stalls
"""

import asyncio
import os
import tempfile
import time
from datetime import UTC, datetime

from PySide6.QtWidgets import QApplication

from app.core.events import Confirmation, Message, Preview, Role
from app.storage import paths
from app.storage.database import Database
from app.ui.launch import make_event_loop
from app.ui.look.appearance import prepare_application
from tests.app.ui.helpers import open_session

REPLY = "The **red cube** is in the box.\n\n```sh\ndeskhand do 'put the red cube in the box'\n```"


async def report(name, action):
    """Prints the longest gap between two turns of the loop, with the painting that follows the action."""
    longest = longest_cpu = 0.0
    asyncio.get_running_loop().call_soon(action)
    deadline = time.perf_counter() + 0.6
    while (start := time.perf_counter()) < deadline:
        cpu_start = time.thread_time()
        await asyncio.sleep(0.001)
        longest = max(longest, time.perf_counter() - start)
        longest_cpu = max(longest_cpu, time.thread_time() - cpu_start)
    print(f"{name:32}{longest * 1000:6.0f} ms, {longest_cpu * 1000:4.0f} ms of CPU")


def write_long_history():
    database = Database(paths.database_path())
    for _ in range(1000):
        database.add_message(Message("main", Role.USER, "put the red cube in the box", datetime.now(UTC)))
        database.add_message(Message("main", Role.ASSISTANT, REPLY, datetime.now(UTC)))
    database.close()


async def measure():
    write_long_history()
    async with open_session() as session:
        window, change = session.window, session.preferences.change
        preview = Preview((session.companion.desk,) * 2, 0.5, (), frozenset())
        question = Confirmation(-1, "main", ("Pick up the glass",), ("the glass",), ("Fragile",), 30, preview)
        await asyncio.sleep(2)
        await report("first Chinese text", lambda: window.chat.composer.field.setText("把蓝色方块放进碗里"))
        await report("paste 20,000 characters", lambda: window.chat.composer.field.setText("word " * 4000))
        await report("send them", window.chat.composer.field.submit)
        await report("open the settings", window.header.settings_button.click)
        await report("open a file chooser", window.desk_panel.chooser.show)
        await report("open the desk menu", window.desk_panel.scene_button.click)
        QApplication.activePopupWidget().close()
        await report("ask for approval", lambda: window.show_event(question))
        window.confirmation_dialog.withdraw(question.id)
        for page in range(2, 7):
            await report(f"show history page {page}", window.chat.transcript.older_button.click)
        await report("fold the desk away", window.header.fold_button.click)
        await report("show the desk", window.header.fold_button.click)
        for language in ("zh", "en"):
            await report(f"switch to {language}", lambda value=language: change("window", language=value))
        for theme in ("dark", "light", "dark"):
            await report(f"switch to {theme}", lambda value=theme: change("window", theme=value))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["DESKHAND_HOME"]:
        loop = make_event_loop(QApplication([]))
        prepare_application()
        loop.run_until_complete(measure())
        loop.close()
