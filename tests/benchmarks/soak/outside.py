"""What Deskhand talks to: a model's server, an emulated arm, and a terminal on the screen.

They run in processes of their own, so that they count towards nothing that is measured.
"""

import asyncio
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from multiprocessing import get_context

from app.evaluation.emulated import calibration_of
from robot.arm.emulator.emulator import Emulator
from robot.arm.emulator.serving import served
from robot.arm.hardware.calibration import Connection
from tests.scripted_server import ScriptedServer

TERMINAL = """
from PySide6.QtCore import QSocketNotifier, Qt
from PySide6.QtWidgets import QApplication, QLabel

application = QApplication([])
window = QLabel("$ make", windowTitle="build", margin=20, alignment=Qt.AlignmentFlag.AlignTop)
window.setGeometry(20, 40, 420, 120)
window.show()
lines = QSocketNotifier(0, QSocketNotifier.Type.Read)
lines.activated.connect(lambda: window.setText(input()))
print("ready", flush=True)
application.exec()
"""


class Devices:
    """Lives in the other process. `Outside.ask` calls its methods."""

    def __init__(self):
        self._server = ScriptedServer().__enter__()  # it ends with the process
        self._emulator, self._port = None, ExitStack()

    def model_url(self):
        return self._server.url

    def script(self, *replies):
        self._server.replies.clear()
        self._server.queue(*replies)

    def set_up_arm(self, things):
        self._emulator = Emulator(things)
        return Connection(self._port.enter_context(served(self._emulator)), calibration_of(self._emulator))

    def put_arm_away(self):
        self._port.close()

    def unplug(self):
        self._emulator.unplug()

    def plug_in(self):
        self._emulator.plug_in()

    def true_desk(self):
        return self._emulator.look()


_devices = cache(Devices)


def _call(method, *arguments):
    return method(_devices(), *arguments)


class Outside:
    def __init__(self, pool, terminal):
        self._pool, self._terminal = pool, terminal
        self.model_url = pool.submit(_call, Devices.model_url).result()

    async def ask(self, method, *arguments):
        return await asyncio.wrap_future(self._pool.submit(_call, method, *arguments))

    def show_on_screen(self, line):
        print(line, file=self._terminal.stdin, flush=True)


@contextmanager
def started_outside():
    command, pipe = [sys.executable, "-c", TERMINAL], subprocess.PIPE
    with (
        ProcessPoolExecutor(1, get_context("spawn")) as pool,
        subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as terminal,
    ):
        try:
            terminal.stdout.readline()
            yield Outside(pool, terminal)
        finally:
            terminal.kill()
