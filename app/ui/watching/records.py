"""Keeps the metrics and the log of what was sent up to date, and hands them over or clears them."""

from __future__ import annotations

import asyncio
import importlib
import os
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from app.core.watching.watch import Watch
from app.storage.files import write_atomically
from app.ui.banners import Notices
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.side.wiring import Start
from app.ui.watching.metrics import MetricsPage
from app.ui.watching.page import Poller
from app.ui.watching.sent import SentPage
from app.ui.window import bring_forward

SENT_PAGE = 100  # entries
_FILE_NAME = "deskhand.prom"


class MetricsWiring(QObject):
    def __init__(
        self, page: MetricsPage, watch: Watch, notices: Notices, appearance: Appearance, start: Start
    ) -> None:
        super().__init__(page)
        self._page, self._watch, self._notices = page, watch, notices
        self._appearance, self._start = appearance, start
        Poller(page, lambda: page.show_metrics({eye: each.metrics for eye, each in watch.lookouts.items()}))
        page.copy_button.clicked.connect(lambda: start(self._copy()))
        page.save_button.clicked.connect(self._choose_file)
        page.saver.fileSelected.connect(lambda path: start(self._offer_saving(Path(path))))

    async def _text(self) -> str:
        await asyncio.to_thread(importlib.import_module, "prometheus_client")  # slow, the first time
        return self._watch.prometheus()

    async def _copy(self) -> None:
        QApplication.clipboard().setText(await self._text())
        self._tell("copied", Tone.SUCCESS)

    def _choose_file(self) -> None:
        self._page.saver.setWindowTitle(self._appearance.text("watching.metrics.title"))
        self._page.saver.selectFile(_FILE_NAME)
        bring_forward(self._page.saver)

    async def _offer_saving(self, path: Path) -> None:
        def save() -> None:
            self._start(self._save(path))

        if await asyncio.to_thread(os.path.exists, path):
            self._notices.ask(self._appearance.text("lab.exists", path=path), "lab.replace", save)
        else:
            save()

    async def _save(self, path: Path) -> None:
        try:
            await asyncio.to_thread(write_atomically, path, (await self._text()).encode())
        except OSError as error:
            self._tell("not_saved", Tone.DANGER, path=path, cause=error.strerror)
        else:
            self._tell("saved", Tone.SUCCESS, path=path)

    def _tell(self, name: str, tone: Tone, **values: object) -> None:
        self._page.news.show_text(self._appearance.text(f"watching.metrics.{name}", **values), tone)


class SentWiring(QObject):
    def __init__(
        self, page: SentPage, watch: Watch, notices: Notices, appearance: Appearance, start: Start
    ) -> None:
        super().__init__(page)
        self._page, self._log, self._start = page, watch.sent, start
        self._most = SENT_PAGE
        self._loading = asyncio.Lock()
        Poller(page, lambda: start(self._load_news()))
        page.older_button.clicked.connect(lambda: start(self._load_older()))
        page.clear_button.clicked.connect(
            lambda: notices.ask(appearance.text("watching.sent.question"), "watching.sent.clear", self._clear)
        )

    async def _load_news(self) -> None:
        with self._page.problem.catching():
            if self._log.recent(1) != list(self._page.entries[:1]):
                await self._load()

    async def _load_older(self) -> None:
        self._most += SENT_PAGE
        with self._page.problem.catching():
            await self._load()

    async def _load(self) -> None:
        async with self._loading:
            entries = await asyncio.to_thread(self._log.recent, self._most + 1)
            self._page.show_entries(entries[: self._most], has_more=len(entries) > self._most)

    def _clear(self) -> None:
        with self._page.problem.catching():
            self._log.clear()
            self._start(self._load_news())
