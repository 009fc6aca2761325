"""Has shots drawn by a process of their own.

A thread would not do. MuJoCo holds the GIL while it sets up its GL resources, long enough for the
control process to take the app for frozen, and a bad GL driver can abort whoever loads it.
"""

from __future__ import annotations

import logging
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from typing import IO

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from app.ui.viewport.shot import Shot

PIPE_BYTES = 1 << 20  # a picture then crosses in a few reads, each of which has to win back the GIL
GO_ON = pickle.dumps(None)

log = logging.getLogger(__name__)


class Renderer(QObject):
    """One drawing process, and the thread that talks to it. No method waits for a picture."""

    drawn = Signal(object)  # Picture
    failed = Signal()  # the process has gone; nothing more will be drawn

    def __init__(self) -> None:
        super().__init__()
        self._changed = threading.Condition()
        self._waiting: bytes | None = None
        self._stopping = False
        self._process: subprocess.Popen[bytes] | None = None
        self._platform = QGuiApplication.platformName()
        self._thread = threading.Thread(target=self._run, name="viewport", daemon=True)
        self._thread.start()

    def draw(self, shot: Shot) -> None:
        """Draw this next, in place of any shot that is still waiting."""
        message = pickle.dumps(shot)
        with self._changed:
            self._waiting = message
            self._changed.notify()

    def stop(self) -> None:
        """End the process, even in the middle of a picture, and join the thread."""
        with self._changed:
            self._stopping = True
            self._changed.notify()
            if self._process is not None:
                self._process.kill()
        self._thread.join()

    def _run(self) -> None:
        try:
            with tempfile.TemporaryFile() as complaints:
                status = self._run_process(complaints)
                complaints.seek(0)
                cause = f"exit status {status}. {complaints.read().decode(errors='replace')[-2000:]}"
        except OSError as error:
            cause = str(error)
        if not self._stopping:
            log.warning("The 3D view cannot be drawn: %s", cause.strip())
            self.failed.emit()

    def _run_process(self, complaints: IO[bytes]) -> int:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "app.ui.viewport.worker", "-platform", self._platform],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=complaints,
            pipesize=PIPE_BYTES,
            env=os.environ | {"MUJOCO_GL": "disable", "QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM": "1"},
        )
        assert process.stdin is not None and process.stdout is not None
        with self._changed:
            self._process = process
        with suppress(OSError, EOFError, pickle.UnpicklingError), process:
            unfinished = False
            while (message := self._next_message(unfinished)) is not None:
                process.stdin.write(message)
                process.stdin.flush()
                picture = pickle.load(process.stdout)
                unfinished = picture is None
                if not unfinished:
                    self.drawn.emit(picture)
            process.kill()
        return process.wait()

    def _next_message(self, unfinished: bool) -> bytes | None:
        with self._changed:
            self._changed.wait_for(lambda: self._stopping or self._waiting or unfinished)
            message, self._waiting = self._waiting or GO_ON, None
            return None if self._stopping else message
