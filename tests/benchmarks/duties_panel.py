"""How long the Duties panel holds up the event loop with 1,000 duties, and what they cost at rest.

Run from the repository's root, with a display: python -m tests.benchmarks.duties_panel
"""

import gc
import os
import tempfile
from dataclasses import replace

from PySide6.QtWidgets import QApplication

from app.ui.launch import make_event_loop
from app.ui.look.appearance import prepare_application
from scheduler.duty import Duty, Remind
from scheduler.triggers import Cron, Every
from tests.app.cli.command import deskhand
from tests.app.ui.helpers import open_session
from tests.benchmarks.checklist import report, report_rest

COUNT = 1000


async def measure():
    async with open_session() as session:
        window, duties = session.window, session.companion.duties
        overview, details = window.side.duties.overview, window.side.duties.details
        window.open_side("duties")
        await report_rest("at rest, no duties")
        work = duties.read_action("put the red cube in the box")
        for number in range(COUNT):
            action = replace(work, sentence=f"tidy {number}") if number % 2 else Remind(f"浇第 {number} 盆花")
            duty = Duty(Cron(f"{number % 60} 3 29 2 *") if number % 3 else Every(86400 + number), action)
            duties.save(duty)
        gc.freeze()  # as at a real launch
        await report_rest(f"at rest, {COUNT} duties")

        window.open_side("timeline")
        await report("open the tab", lambda: window.open_side("duties"))
        await report("search", lambda: overview.search.setText("tidy 9"))
        await report("clear the search", overview.search.clear)
        await report("scroll to the end", overview.list.scrollToBottom)
        await report("do not disturb", overview.gate.do_not_disturb.click)
        await report("open a duty", lambda: overview.list.opened.emit(duty.id))
        await report("pause it", details.state.buttons["paused"].click)
        await report("delete it", details.delete_button.click)
        await report("undo", overview.undo_button.click)
        deskhand("duties", "resume", duty.id)
        await report("take in an outside change", duties.refresh)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["DESKHAND_HOME"]:
        loop = make_event_loop(QApplication([]))
        prepare_application()
        loop.run_until_complete(measure())
        loop.close()
