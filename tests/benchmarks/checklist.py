"""How long the checklist holds up the event loop with 10,000 items beside 1,000 duties, and its idle cost.

Run from the repository's root, with a display: python -m tests.benchmarks.checklist
"""

import asyncio
import gc
import os
import tempfile
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from threading import Thread

from PySide6.QtWidgets import QApplication

from app.core.interpreter import load_grammars
from app.storage import paths
from app.storage.database import Database
from app.ui.launch import make_event_loop
from app.ui.look.appearance import prepare_application
from scheduler.checklist.item import Item, ItemStatus
from scheduler.checklist.transfer import Format, exported
from tests.app.cli.command import deskhand
from tests.app.ui.helpers import open_session
from tests.benchmarks.idle import add_duties
from tests.scheduler.checklist.lists import open_checklist

COUNT = 10_000
REST = 10  # s
CONTENTS = (
    "Put the red cube in the box",
    "Order spare servos, batch {}",
    "给第 {} 盆花浇水",
    "Call supplier {}",
)


def many_items():
    now = datetime.now(UTC)
    return [
        Item(
            CONTENTS[number % 4].format(number),
            now,
            status=ItemStatus.DONE if number % 2 and number > 100 else ItemStatus.PENDING,
            notes="Ask about the 7.4 V kind" if number % 3 == 0 else "",
            due=now + timedelta(days=1, hours=number) if number % 5 == 0 else None,
        )
        for number in range(COUNT)
    ]


async def report(name, action, is_over=lambda: True):
    """Prints the longest gap between two turns of the loop, with the painting that follows the action."""
    began = time.perf_counter()
    asyncio.get_running_loop().call_soon(action)
    longest, longest_cpu, over_at = 0.0, 0.0, None
    while over_at is None or time.perf_counter() < over_at + 0.5:
        start, start_cpu = time.perf_counter(), time.thread_time()
        await asyncio.sleep(0.001)
        longest = max(longest, time.perf_counter() - start)
        longest_cpu = max(longest_cpu, time.thread_time() - start_cpu)
        over_at = over_at or (time.perf_counter() if is_over() else None)
    stall = f"{longest * 1000:4.0f} ms, {longest_cpu * 1000:4.0f} ms of CPU"
    print(f"{name:28} longest stall {stall}, over in {over_at - began:5.2f} s")


async def report_rest(name):
    await asyncio.sleep(2)
    before = time.process_time()
    await asyncio.sleep(REST)
    print(f"{name:28} {100 * (time.process_time() - before) / REST:.2f}% of a core")


async def measure(folder):
    for name in ("list.json", "list.md"):
        (folder / name).write_bytes(exported(many_items(), Format.of(Path(name)), datetime.now(UTC)))
    with closing(Database(paths.database_path())) as database:
        add_duties(database)
    async with open_session() as session:
        window, checklist = session.window, session.companion.checklist
        panel, view = window.side.checklist, window.side.checklist.view
        load_grammars()
        gc.freeze()  # as at a real launch
        window.open_side("checklist")
        await report_rest("at rest, no items")

        def says(words):
            return lambda: panel.news.label.text().startswith(words)

        for name in ("list.md", "list.json"):
            checklist.delete(*(item.id for item in checklist.items()))
            path = str(folder / name)
            await report(
                f"import {name}", lambda path=path: panel.chooser.fileSelected.emit(path), says("Imported")
            )
        assert len(checklist.items()) == COUNT
        await report("import it again", lambda: panel.chooser.fileSelected.emit(path), says("Imported: 0"))
        await report(
            "export", lambda: panel.saver.fileSelected.emit(str(folder / "out.json")), says("Exported")
        )
        await report_rest(f"at rest, {COUNT} items")

        window.open_side("timeline")
        await report("open the tab", lambda: window.open_side("checklist"))
        await report("filter", lambda: panel.search.setText("servos kind"))
        await report("clear the filter", panel.search.clear)
        await report("scroll to the end", view.scrollToBottom)
        await report("type", lambda: panel.field.setText("call Bob tomorrow at 9"))
        await report("add", panel.add_button.click)
        for name in ("tick", "move_up", "delete", "clear"):
            await report(name.replace("_", " "), panel.commands[name].trigger)
        await report("undo the clearing", panel.undo_button.click, says("Deleted “"))
        adding = Thread(target=deskhand, args=("checklist", "add", "from another process"))
        shown = len(view.items)
        await report("take in an outside change", adding.start, lambda: len(view.items) > shown)

    with closing(Database(paths.database_path())) as database:
        began = time.perf_counter()
        open_checklist(database)
        print(f"{'read at launch':28} {1000 * (time.perf_counter() - began):.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["DESKHAND_HOME"]:
        loop = make_event_loop(QApplication([]))
        prepare_application()
        loop.run_until_complete(measure(Path(os.environ["DESKHAND_HOME"])))
        loop.close()
