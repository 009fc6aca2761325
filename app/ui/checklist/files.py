"""Importing and exporting from the panel. The reading and the writing happen off the loop."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QObject

from app.storage.database import StorageError
from app.storage.files import write_atomically
from app.ui.look.appearance import Appearance
from app.ui.side.wiring import Start
from app.ui.window import MainWindow, bring_forward
from robot.phrase import Phrase
from scheduler.checklist.book import Checklist
from scheduler.checklist.transfer import Format, exported, import_file
from scheduler.triggers import DutyError


class FileWiring(QObject):
    def __init__(
        self,
        window: MainWindow,
        checklist: Checklist,
        appearance: Appearance,
        now: Callable[[], datetime],
        start: Start,
    ) -> None:
        super().__init__()
        self._notices, self._checklist, self._appearance = window.notices, checklist, appearance
        self._now, self._start = now, start
        panel = self._panel = window.side.checklist
        panel.commands["import"].triggered.connect(lambda: bring_forward(panel.chooser))
        panel.commands["export_json"].triggered.connect(lambda: self._choose_target("json"))
        panel.commands["export_markdown"].triggered.connect(lambda: self._choose_target("md"))
        panel.chooser.fileSelected.connect(lambda path: start(self._import(Path(path))))
        panel.saver.fileSelected.connect(lambda path: start(self._offer_export(Path(path))))

    async def _import(self, path: Path) -> None:
        self._panel.problem.show_phrase(None)
        self._panel.show_news(Phrase("ui.checklist.importing"))
        try:
            result = await import_file(self._checklist, path, self._now())
        except (DutyError, StorageError) as error:
            cause = Phrase(error.key, **error.values) if isinstance(error, DutyError) else error
            self._panel.show_news(None)
            self._panel.problem.show_phrase(
                Phrase("checklist.file.not_imported", path=path.name, cause=cause)
            )
        else:
            self._panel.show_news(Phrase(result.key, added=len(result.added), skipped=result.skipped))
            if result.added:
                self._panel.view.reveal(result.added[0].id)

    def _choose_target(self, suffix: str) -> None:
        self._panel.saver.setDefaultSuffix(suffix)
        self._panel.saver.selectFile(f"checklist.{suffix}")
        bring_forward(self._panel.saver)

    async def _offer_export(self, path: Path) -> None:
        def export() -> None:
            self._start(self._export(path))

        if await asyncio.to_thread(os.path.exists, path):
            self._notices.ask(
                self._appearance.text("checklist.exists", path=path), "checklist.replace", export
            )
        else:
            export()

    async def _export(self, path: Path) -> None:
        items, now = self._checklist.items(), self._now()
        try:
            await asyncio.to_thread(lambda: write_atomically(path, exported(items, Format.of(path), now)))
        except OSError as error:
            self._panel.problem.show_phrase(
                Phrase("checklist.file.not_exported", path=path, cause=error.strerror)
            )
        else:
            self._panel.problem.show_phrase(None)
            self._panel.show_news(Phrase("checklist.file.exported", path=path.name))
