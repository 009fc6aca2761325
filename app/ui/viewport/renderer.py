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
from collections.abc import Hashable
from contextlib import suppress
from typing import IO

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from app.ui.viewport.shot import Shot

PIPE_BYTES = 1 << 20  # a picture then crosses in a few reads, each of which has to win back the GIL
GO_ON = pickle.dumps(None)
_NOBODY = object()

log = logging.getLogger(__name__)


class Renderer(QObject):
    """One drawing process, and the thread that talks to it. No method waits for a picture.

    Views may share it. They take turns, and a slow picture is given up when any of them wants another.
    """

    drawn = Signal(object, object)  # the view, as given to `draw`, and its Picture
    failed = Signal()  # the process has gone; nothing more will be drawn

    def __init__(self) -> None:
        super().__init__()
        self.has_failed = False
        self._changed = threading.Condition()
        self._views: set[Hashable] = set()
        self._waiting: dict[Hashable, bytes] = {}
        self._stopping = False
        self._process: subprocess.Popen[bytes] | None = None
        self._platform = QGuiApplication.platformName()
        self._thread = threading.Thread(target=self._run, name="viewport", daemon=True)
        self._thread.start()

    def draw(self, view: Hashable, shot: Shot) -> None:
        """Draw this in place of any shot of the view's that is still waiting."""
        self.join(view)
        self._order(view, shot)

    def warm_up(self, shot: Shot) -> None:
        """Draw for nobody, so that the stage and the driver are ready for a view's first shot."""
        self._order(_NOBODY, shot)

    def _order(self, view: Hashable, shot: Shot) -> None:
        message = pickle.dumps(shot)
        with self._changed:
            self._waiting[view] = message
            self._changed.notify()

    def join(self, view: Hashable) -> None:
        self._views.add(view)

    def leave(self, view: Hashable) -> None:
        """The last view to leave ends the process."""
        self._views.discard(view)
        if not self._views:
            self.stop()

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
            self.has_failed = True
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
            unfinished = None
            while (order := self._next_order(unfinished)) is not None:
                view, message = order
                process.stdin.write(message)
                process.stdin.flush()
                picture = pickle.load(process.stdout)
                unfinished = view if picture is None else None
                if picture is not None:
                    self.drawn.emit(view, picture)
            process.kill()
        return process.wait()

    def _next_order(self, unfinished: Hashable | None) -> tuple[Hashable, bytes] | None:
        """`unfinished` is the view whose picture needs more work."""
        with self._changed:
            self._changed.wait_for(lambda: self._stopping or self._waiting or unfinished is not None)
            view = next(iter(self._waiting), unfinished)
            return None if self._stopping else (view, self._waiting.pop(view, GO_ON))
