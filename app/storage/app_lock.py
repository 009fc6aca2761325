"""Held by the one window or `deskhand serve` of a data folder. It ends with its process."""

from __future__ import annotations

import logging
from pathlib import Path

from filelock import FileLock, Timeout

log = logging.getLogger(__name__)


class AppLock:
    def __init__(self, folder: Path) -> None:
        self._lock = FileLock(folder / "app.lock", thread_local=False)

    def take(self) -> bool:
        """Whether no other app holds it. A folder that takes no lock must not keep the app from starting."""
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            return False
        except OSError as error:
            log.warning("The app runs without its lock: %s", error)
        return True

    def release(self) -> None:
        self._lock.release()
