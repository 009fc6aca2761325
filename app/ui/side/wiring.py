"""Joins the side panels' signals to the desk lab, and shows what comes of them."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject

from app.core.companion import Companion
from app.core.lab import Lab, Setup, newest_with_steps
from app.core.trace import Trace
from app.evaluation.matrix import load_matrix, run_aside
from app.ui.look.appearance import Appearance
from app.ui.preferences import Preferences
from app.ui.side.timeline import MOST_TRACES
from app.ui.window import MainWindow
from robot.world.scene import SceneError

Start = Callable[[Coroutine[Any, Any, object]], asyncio.Task[Any]]


class LabWiring(QObject):
    """`start` runs a coroutine in the background, until the session ends."""

    def __init__(
        self,
        window: MainWindow,
        companion: Companion,
        appearance: Appearance,
        preferences: Preferences,
        setup: Setup,
        start: Start,
    ) -> None:
        super().__init__()
        self.lab = Lab(companion, setup, self._show_state)
        self._window, self._appearance, self._preferences = window, appearance, preferences
        self._start = start
        self._desks, self._editor = window.side.lab.desks, window.side.lab.editor
        self._matrix_run: asyncio.Task[Any] | None = None
        self._connect()
        self._editor.selected.connect(companion.select)
        self._show_state()
        window.show_traces(companion.traces(MOST_TRACES))
        window.matrix_dialog.show_matrix(load_matrix())

    def _connect(self) -> None:
        window, desks, editor, lab, start = self._window, self._desks, self._editor, self.lab, self._start
        window.desk_panel.put_back_button.clicked.connect(lambda: start(lab.put_back()))
        window.side.timeline.replay_wanted.connect(self._replay)
        desks.scene_chosen.connect(lambda source, seed: start(self._open(source, seed)))
        desks.saver.fileSelected.connect(lambda path: start(self._offer_saving(Path(path))))
        desks.snapshot_button.clicked.connect(lambda: lab.take_snapshot())
        desks.restore_button.clicked.connect(lambda: start(lab.restore()))
        desks.again_button.clicked.connect(
            lambda: self._replay(newest_with_steps(window.side.timeline.traces))
        )
        editor.add_wanted.connect(lambda blueprint: start(self._edit(lab.add(blueprint))))
        editor.change_wanted.connect(lambda name, blueprint: start(self._edit(lab.change(name, blueprint))))
        editor.remove_wanted.connect(lambda name: start(self._edit(lab.remove(name))))
        window.matrix_dialog.run_button.clicked.connect(self._start_matrix)
        window.matrix_dialog.cancel_button.clicked.connect(self._cancel_matrix)

    def _show_state(self) -> None:
        self._window.desk_panel.show_setup(self.lab.setup)
        self._desks.show_state(self.lab.setup, self.lab.snapshot)

    def _replay(self, trace: Trace | None) -> None:
        if trace is not None:
            self._start(self.lab.replay(trace))

    async def _open(self, source: str, seed: int) -> None:
        try:
            await self.lab.open(source, seed)
        except SceneError as error:
            self._window.notices.tell(self._appearance.text("problem.scene", cause=error.reason))
        else:
            self._preferences.change("desk", scene=source)

    async def _offer_saving(self, path: Path) -> None:
        def save() -> None:
            self._start(self._save(path))

        if await asyncio.to_thread(os.path.exists, path):
            self._window.notices.ask(self._appearance.text("lab.exists", path=path), "lab.replace", save)
        else:
            save()

    async def _save(self, path: Path) -> None:
        try:
            await self.lab.save(path)
        except SceneError as error:
            self._window.notices.tell(self._appearance.text("problem.scene_not_saved", cause=error.reason))
        else:
            self._desks.show_saved(path)

    async def _edit(self, edit: Awaitable[None]) -> None:
        try:
            await edit
        except SceneError as error:
            self._editor.show_problem(error.reason)

    def _start_matrix(self) -> None:
        self._window.matrix_dialog.show_running(True)
        self._matrix_run = self._start(self._run_matrix())

    def _cancel_matrix(self) -> None:
        if self._matrix_run is not None:
            self._matrix_run.cancel()
        self._window.matrix_dialog.show_running(False)

    async def _run_matrix(self) -> None:
        dialog = self._window.matrix_dialog
        try:
            async for cell in run_aside(dialog.matrix):
                dialog.show_cell(cell)
        except (BrokenExecutor, OSError) as error:
            dialog.show_running(False)
            dialog.show_problem(str(error))
        else:
            dialog.show_running(False)
