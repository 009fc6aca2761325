"""Saves the marker sheet from the wizard's Print page. The drawing and the writing happen off the loop."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable, Coroutine
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from app.cameras.source import CameraError
from app.core.calibration.surveyor import Survey
from app.core.companion import Companion
from app.core.wording import Wording
from app.storage.files import write_atomically
from app.ui.calibration.pages import PrintPage
from app.ui.calibration.paper import sheet_pdf
from app.ui.dialogs.chooser import Chooser
from app.ui.look.appearance import Appearance
from robot.phrase import Phrase

Start = Callable[[Coroutine[object, object, None]], None]


class Printing:
    def __init__(self, page: PrintPage, companion: Companion, appearance: Appearance, start: Start) -> None:
        self._page, self._companion, self._appearance = page, companion, appearance
        self._paper, self._path = "", Path()
        self.chooser = Chooser(appearance, page, QFileDialog.FileMode.AnyFile)
        self.chooser.setDefaultSuffix("pdf")
        self.chooser.fileSelected.connect(lambda path: start(self._offer(Path(path))))
        page.replace.clicked.connect(lambda: start(self._save()))
        for paper, button in page.papers.items():
            button.clicked.connect(partial(self._choose, paper))

    def _choose(self, paper: str) -> None:
        self._paper = paper
        self._tell(None)
        self.chooser.selectFile(f"deskhand-sheet-{paper}.pdf")
        self.chooser.show()

    async def _offer(self, path: Path) -> None:
        self._path = path
        if await asyncio.to_thread(os.path.exists, path):
            self._tell(Phrase("ui.calibration.print.exists", path=path), offers_replacing=True)
        else:
            await self._save()

    async def _save(self) -> None:
        companion, path, wording = self._companion, self._path, Wording(self._appearance.language)
        try:
            ink = await companion.calibration.surveyor.call(Survey.ink)
            pdf = await asyncio.to_thread(
                sheet_pdf, self._paper, ink, companion.eyes.arm.kinematics.toes, wording
            )
            await asyncio.to_thread(write_atomically, path, pdf)
        except (OSError, CameraError) as error:
            cause = error.reason if isinstance(error, CameraError) else error.strerror
            self._tell(Phrase("ui.calibration.print.not_saved", path=path, cause=cause))
        else:
            self._tell(Phrase("ui.calibration.print.saved", path=path))

    def _tell(self, news: Phrase | None, *, offers_replacing: bool = False) -> None:
        self._page.news.show_phrase(news)
        self._page.replace.setVisible(offers_replacing)
