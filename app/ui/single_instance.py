"""One window or `serve` for each data folder. A second window asks the first to come forward."""

from __future__ import annotations

import asyncio
import hashlib
import logging
from enum import Enum, auto
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from app.storage.app_lock import AppLock

_ATTEMPTS = 100  # with the pause below, long enough for another window to finish opening or closing
_PAUSE = 0.15  # s
_CONNECT_MS = 200

log = logging.getLogger(__name__)


class Claim(Enum):
    FIRST = auto()
    HANDED_OVER = auto()
    SERVED = auto()  # `deskhand serve` is running
    UNANSWERED = auto()  # another process holds the lock, and takes no calls


class SingleInstance(QObject):
    summoned = Signal()

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder
        self._lock = QLockFile(str(folder / "window.lock"))
        self._lock.setStaleLockTime(0)  # a lock goes stale when its process dies, never through age
        self._app_lock = AppLock(folder)
        # A socket's path must be short, so it cannot lie in the folder itself.
        self._name = f"deskhand-{hashlib.sha256(bytes(folder.resolve())).hexdigest()[:16]}"
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._take_call)

    async def claim(self) -> Claim:
        for _ in range(_ATTEMPTS):
            if self._take_lock():
                if not self._app_lock.take():  # a window lets go of this one first, so it is no window
                    self._lock.unlock()
                    return Claim.SERVED
                self._listen()
                return Claim.FIRST
            if self._call_first():
                return Claim.HANDED_OVER
            await asyncio.sleep(_PAUSE)
        return Claim.UNANSWERED

    def stop_answering(self) -> None:
        """From now on a second launch waits for `release`, and then opens its own window."""
        self._server.close()

    def release(self) -> None:
        self._app_lock.release()
        self._lock.unlock()

    def _take_lock(self) -> bool:
        """Whether no other window holds it. A folder that cannot be written must not keep the window shut."""
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError:
            return True
        return self._lock.tryLock(0) or self._lock.error() is not QLockFile.LockError.LockFailedError

    def _listen(self) -> None:
        QLocalServer.removeServer(self._name)  # left by a crash
        if not self._server.listen(self._name):
            log.warning("A second launch cannot reach this window: %s", self._server.errorString())

    def _call_first(self) -> bool:
        socket = QLocalSocket()
        socket.connectToServer(self._name)
        is_connected = socket.waitForConnected(_CONNECT_MS)
        socket.close()
        return is_connected

    def _take_call(self) -> None:
        while self._server.hasPendingConnections():
            self._server.nextPendingConnection().deleteLater()
        self.summoned.emit()
