import argparse
import asyncio
import gc
import logging
import math
import os
import sys
import tempfile
import time
from pathlib import Path

import psutil
from PySide6.QtWidgets import QApplication

from app.storage import paths
from app.storage.logs import start_logging
from app.ui.failures import reporting_failures
from app.ui.launch import make_event_loop
from app.ui.look.appearance import prepare_application
from robot.arm.process import client
from scheduler.triggers import Eye
from tests.app.ui.helpers import open_session
from tests.app.ui.test_launch import private_display
from tests.benchmarks import soak
from tests.benchmarks.soak.day import DUTIES, ROUND, SETTINGS, Day
from tests.benchmarks.soak.gauges import ALLOWANCES, Holdings, StallMeter
from tests.benchmarks.soak.outside import started_outside
from tests.benchmarks.soak.user import User
from tests.benchmarks.stalls import load_words


class Errors(logging.Handler):
    """An error in the log is a surprise too. Uncaught exceptions end up there."""

    def __init__(self, user):
        super().__init__(logging.ERROR)
        self._user = user

    def emit(self, record):
        self._user.expect(False, f"logged: {self.format(record)}")


async def live(rounds, outside, holdings, meter):
    """Returns the surprises."""
    async with open_session() as session:
        user = User(session, meter)
        logging.getLogger().addHandler(Errors(user))
        with reporting_failures(session.report_failure):
            gc.freeze()  # as the launch does
            await asyncio.to_thread(load_words)
            user.switcher.floating.strip.pin_button.setChecked(True)  # the terminal may take the focus
            day, timing = Day(user, outside), asyncio.create_task(meter.run())
            try:
                await live_rounds(day, rounds, holdings, meter)
            except TimeoutError as error:
                user.expect(False, f"the day ended early: {error!r}")
            timing.cancel()
        summarise(day, user)
    _, left = psutil.wait_procs(holdings.children(), timeout=5)
    user.expect(not left, f"processes outlived the window: {[each.cmdline() for each in left]}")
    return user.surprises


async def live_rounds(day, rounds, holdings, meter):
    began = time.monotonic()
    print(f"{'tasks':>6}{'seconds':>9}", *ALLOWANCES, sep="  ")
    for number in range(rounds):
        await day.live_round(number)
        with meter.paused():
            figures = [f"{value:{len(name)}}" for name, value in holdings.sample(meter).items()]
        print(f"{day.tasks.total():6}{time.monotonic() - began:9.0f}", *figures, sep="  ", flush=True)


def summarise(day, user):
    screen = user.companion.watch.lookouts[Eye.SCREEN].metrics
    print(f"\nTasks: {dict(day.tasks)}\nSteps: {dict(user.done)}")
    print("Runs of duties:", {name: day.runs_of(name) for name in DUTIES})
    print(f"Screen: {screen.checks} looks, {screen.reads} regions read, {screen.failures} failures")
    user.expect(day.runs_of("reminder") > 0, "the reminder never came")
    user.expect(screen.failures == 0, "the screen could not be read")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.soak", description=soak.__doc__)
    parser.add_argument("-n", type=int, default=1000, metavar="TASKS", help=f"in whole rounds of {ROUND}")
    parser.add_argument("--real-time", action="store_true", help="do not hurry the simulated arm")
    parser.add_argument("--cpu-time", action="store_true", help="judge stalls by it, on a busy machine")
    options = parser.parse_args()
    if options.n < 1:
        parser.error("-n must be 1 or more")
    if not options.real_time:
        client.COMMAND = (sys.executable, "-P", str(Path(__file__).with_name("hurried.py")))

    with tempfile.TemporaryDirectory() as os.environ["DESKHAND_HOME"], private_display() as display:
        # No session bus: the tray and the notifications of the real desktop are left alone.
        os.environ.update(DISPLAY=display, QT_QPA_PLATFORM="xcb", DBUS_SESSION_BUS_ADDRESS="disabled:")
        for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY", "DESKHAND_MODEL"):  # they would beat the settings
            os.environ.pop(name, None)
        with started_outside() as outside:
            paths.settings_path().write_text(SETTINGS.format(url=outside.model_url))
            start_logging()
            holdings, meter, application = Holdings(), StallMeter(), QApplication([])
            application.setQuitOnLastWindowClosed(False)
            prepare_application()
            with asyncio.Runner(loop_factory=lambda: make_event_loop(application)) as runner:
                surprises = runner.run(live(math.ceil(options.n / ROUND), outside, holdings, meter))
        application.shutdown()  # before its X server ends

    meter.report()
    misses = [f"{name} grew" for name in holdings.report()]
    misses += ["the loop stalled"] if meter.too_long["CPU" if options.cpu_time else "wall"] else []
    misses += [f"{len(surprises)} things were unexpected"] if surprises else []
    print(f"\nMISSED: {'; '.join(misses)}" if misses else "\nAll is within its limits.")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
