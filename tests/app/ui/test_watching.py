import asyncio
import subprocess
import sys

from app.core.events import Progress
from scheduler.conditions import WindowMode
from scheduler.duty import Outcome
from scheduler.triggers import Eye
from tests.app.ui.helpers import click, open_session, outcome, replies, send, until

TERMINAL = """
import sys
from PySide6.QtCore import QSocketNotifier
from PySide6.QtWidgets import QApplication, QPlainTextEdit
import pytest

pytestmark = pytest.mark.journey

application = QApplication([])
window = QPlainTextEdit("$ make", windowTitle="build")
window.setGeometry(20, 20, 500, 200)
window.show()
lines = QSocketNotifier(0, QSocketNotifier.Type.Read)
lines.activated.connect(lambda: window.appendPlainText(line) if (line := input()) else application.quit())
print("ready", flush=True)
application.exec()
"""


async def test_a_failed_build_in_a_real_window_puts_the_red_cube_on_the_pad_once(application, deskhand_home):
    (deskhand_home / "settings.toml").write_text("[screen]\nwatch = true\ninterval = 0.3\n")
    command, pipe = [sys.executable, "-c", TERMINAL], subprocess.PIPE
    with await asyncio.to_thread(subprocess.Popen, command, stdin=pipe, stdout=pipe, text=True) as terminal:
        try:
            await asyncio.to_thread(terminal.stdout.readline)
            async with open_session() as session:
                companion = session.companion
                metrics = companion.watch.lookouts[Eye.SCREEN].metrics
                send(session.window, "when the screen says BUILD FAILED, put the red cube on the pad")
                await until(lambda: replies(session.window))
                (rule,) = companion.watch.rule_ids()
                session.modes.switcher.set_mode(WindowMode.BALL)
                await until(lambda: metrics.checks >= 4)
                assert session.modes.switcher.floating.ball.signs.is_watching and not metrics.firings

                print("BUILD FAILED", file=terminal.stdin, flush=True)
                assert await outcome(session) is Progress.DONE
                assert companion.desk.base_of(companion.desk["red_cube"]).id == "pad"

                print("$ make clean", file=terminal.stdin, flush=True)
                checks = metrics.checks
                await until(lambda: metrics.checks >= checks + 4)
                assert metrics.firings == {rule: 1}
                assert [run.outcome for run in companion.duties.history(rule)] == [Outcome.DONE]

                button = session.modes.switcher.floating.ball.watch_button
                assert button.property("capturing")
                click(button)
                checks = metrics.checks
                await asyncio.sleep(0.7)
                assert metrics.checks == checks and not button.property("capturing")
        finally:
            terminal.kill()
