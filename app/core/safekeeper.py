"""Backs the database up once a day, while the app runs."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

from app.core.bulletin import Bulletin
from app.core.clock import Clock
from app.core.events import Notice
from app.core.wording import Wording
from app.storage.backups import Backups, Occasion
from app.storage.database import Database, StorageError

EVERY = timedelta(days=1)
PAUSE = 60.0  # s from the start, and between looks at whether a backup is due
RETRY = 3600.0  # s after a failure


class Safekeeper:
    def __init__(
        self, database: Database, bulletin: Bulletin, clock: Clock, is_arm_busy: Callable[[], bool]
    ) -> None:
        self._backups = None if database.is_in_memory else Backups(database.path)
        self._bulletin, self._clock, self._is_arm_busy = bulletin, clock, is_arm_busy
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="backups")
        self._keeping: asyncio.Task[None] | None = None

    def start(self) -> None:
        if self._backups is not None:
            self._keeping = asyncio.create_task(self._keep(self._backups))

    async def close(self) -> None:
        if self._backups is not None and self._keeping is not None:
            self._keeping.cancel()
            self._backups.abandon()
            await asyncio.to_thread(self._thread.shutdown)

    async def _keep(self, backups: Backups) -> None:
        loop, has_complained = asyncio.get_running_loop(), False
        while True:
            await self._clock.sleep(PAUSE)
            if self._is_arm_busy():  # a task's own writes would wait for the disk
                continue
            try:
                await loop.run_in_executor(self._thread, _back_up_if_due, backups, self._clock.now())
                has_complained = False
            except StorageError as error:
                if not has_complained:
                    wording = Wording(self._bulletin.language)
                    self._bulletin.publish(Notice(wording.text("backups.failed", error=error)))
                has_complained = True
                await self._clock.sleep(RETRY)


def _back_up_if_due(backups: Backups, now: datetime) -> None:
    kept = backups.all()
    if not kept or abs(now - kept[0].made_at) >= EVERY:
        backups.make(Occasion.DAILY, now)
