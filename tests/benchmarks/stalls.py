"""How long each thing a user can do holds up the event loop. The arm halts at about 150 ms.

Run from the repository's root, with a display: python -m tests.benchmarks.stalls
"""

import asyncio
import gc
import os
import tempfile
import time
from dataclasses import replace
from datetime import UTC, datetime

import keyring
from PySide6.QtWidgets import QApplication

from app.core.events import Confirmation, Draft, Message, Preview, Role, TraceRecorded
from app.core.interpreter import load_grammars
from app.core.wording import catalogue
from app.storage import paths
from app.storage.database import Database
from app.ui.launch import make_event_loop
from app.ui.look.appearance import prepare_application
from robot.phrase import Language
from robot.world.things import Kind, Thing
from tests.app.providers.keyrings import MemoryKeyring
from tests.app.ui.helpers import open_session, until
from tests.scripted_server import ScriptedServer

REPLY = "The **red cube** is in the box.\n\n```sh\ndeskhand do 'put the red cube in the box'\n```"


async def report(name, action, seconds=0.6):
    """Prints the longest gap between two turns of the loop, with the painting that follows the action."""
    longest = longest_cpu = 0.0
    asyncio.get_running_loop().call_soon(action)
    deadline = time.perf_counter() + seconds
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


def load_words():
    """As the launch does, on another thread."""
    load_grammars()
    for language in Language:
        catalogue(language)


def many_cubes():
    spots = [(0.09 + 0.025 * (index % 10), -0.24 + 0.025 * (index // 10)) for index in range(200)]
    return [Thing(str(n), Kind.CUBE, "red", (0.02,) * 3, (*spot, 0.01)) for n, spot in enumerate(spots)]


def stream(window, reply):
    loop = asyncio.get_running_loop()
    for tick in range(31):
        loop.call_later(tick / 20, window.show_event, Draft("main", reply[: len(reply) * tick // 30]))
    loop.call_later(1.8, window.show_event, Draft("main", None))


async def time_first_rehearsal_picture(window, question):
    player, start = window.confirmation_dialog.player, time.perf_counter()
    drawn = player.frames_drawn
    window.show_event(question)
    await until(lambda: player.frames_drawn > drawn)
    print(f"{'(its first picture comes after':32}{(time.perf_counter() - start) * 1000:6.0f} ms)")
    window.confirmation_dialog.withdraw(question.id)


async def measure_models(session):
    dialog = session.window.settings_dialog
    keyring.set_keyring(MemoryKeyring())
    await report("open the Models page", dialog.tabs[-1].click)
    await report("add a profile", dialog.models.add_button.click)
    with ScriptedServer('{"ok": true}') as server:
        dialog.models.form.address.setText(server.url)
        dialog.models.form.model.setText("scripted")
        await report("test a connection", dialog.models.form.test_button.click, seconds=3)
    dialog.hide()


async def measure_side_panels(session):
    window, lab = session.window, session.window.side.lab
    await session.companion.say("put the red cube in the box", plan_only=True)
    trace = window.side.timeline.chosen
    window.show_traces([trace] * 50)
    await report("open the timeline", lambda: window.open_side("timeline"))
    long_trace = replace(trace, moments=(trace.moments * 1000)[:1000])
    await report("show 1,000 moments", lambda: window.show_event(TraceRecorded(long_trace)))
    await report("open the desk lab", lambda: window.open_side("lab"))
    await report("open a file chooser", lab.desks.chooser.show)
    lab.desks.chooser.hide()
    await report("open the object editor", lab.segments.buttons["objects"].click)
    await report("open its list", lab.editor.color.showPopup)
    lab.editor.color.hidePopup()
    await report("add an object", lab.editor.apply_button.click)
    await session.companion.set_desk(many_cubes())
    await report("list 200 objects", lambda: session.companion.select("0"))
    await report("suggest a place among them", lab.editor.new_button.click)
    window.desk_panel.put_back_button.click()
    await report("open the matrix", lab.desks.matrix_button.click)
    await report("start the matrix", window.matrix_dialog.run_button.click, seconds=3)
    await until(lambda: window.matrix_dialog.cells)
    await report("cancel it", window.matrix_dialog.cancel_button.click)
    window.matrix_dialog.hide()


async def measure():
    write_long_history()
    async with open_session() as session:
        window, change = session.window, session.preferences.change
        preview = Preview((session.companion.desk,) * 2, 0.5, (), frozenset())
        question = Confirmation(-1, "main", ("Pick up the glass",), ("the glass",), ("Fragile",), 30, preview)
        load_words()
        gc.freeze()  # as the launch does
        await asyncio.sleep(2)
        await report("first Chinese text", lambda: window.chat.composer.field.setText("把蓝色方块放进碗里"))
        await report("paste 20,000 characters", lambda: window.chat.composer.field.setText("word " * 4000))
        await report("send them", window.chat.composer.field.submit)
        await report("open the settings", window.header.settings_button.click)
        await measure_models(session)
        await measure_side_panels(session)
        await report("stream 20,000 characters", lambda: stream(window, REPLY * 240), seconds=2)
        await report("ask for approval", lambda: window.show_event(question))
        window.confirmation_dialog.withdraw(question.id)
        await time_first_rehearsal_picture(window, question)
        for page in range(2, 7):
            await report(f"show history page {page}", window.chat.transcript.older_button.click)
        await report("fold the desk away", window.header.fold_button.click)
        await report("show the desk", window.header.fold_button.click)
        for language in ("zh", "en"):
            await report(f"switch to {language}", lambda value=language: change("window", language=value))
        for theme in ("dark", "light", "dark"):
            await report(f"switch to {theme}", lambda value=theme: change("window", theme=value), seconds=2)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["DESKHAND_HOME"]:
        loop = make_event_loop(QApplication([]))
        prepare_application()
        loop.run_until_complete(measure())
        loop.close()
