"""The rotating log file."""

from __future__ import annotations

import logging
import sys
import threading
from logging.handlers import RotatingFileHandler
from types import TracebackType

from app.storage.paths import log_path

MAX_BYTES = 1_000_000
OLD_FILES = 3

_log = logging.getLogger(__name__)


class _LogFile(RotatingFileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """Drop the line: a full disk must not turn every log call into a traceback on the terminal."""


def start_logging(name: str = "deskhand") -> None:
    """Send this process's log, warnings and uncaught exceptions to `log_path(name)`.

    A process that runs beside the app takes a name of its own, as two cannot rotate one file.
    """
    path = log_path(name)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        handler = _LogFile(
            path, maxBytes=MAX_BYTES, backupCount=OLD_FILES, encoding="utf-8", errors="backslashreplace"
        )
    except OSError as error:
        _log.warning("No log is kept, because %s cannot be written (%s).", path, error.strerror)
        return
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s [%(process)d] %(name)s: %(message)s"))
    root = logging.getLogger()
    for earlier in [each for each in root.handlers if isinstance(each, _LogFile)]:
        root.removeHandler(earlier)
        earlier.close()
    root.addHandler(handler)
    root.setLevel(logging.INFO)
    logging.captureWarnings(True)
    sys.excepthook = _record_uncaught
    threading.excepthook = _record_uncaught_in_thread


def _record_uncaught(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    if not issubclass(kind, KeyboardInterrupt):
        _log.critical("Uncaught exception", exc_info=error)
    sys.__excepthook__(kind, error, trace)


def _record_uncaught_in_thread(failure: threading.ExceptHookArgs) -> None:
    if failure.exc_type is not SystemExit:
        _log.critical("Uncaught exception in %s", failure.thread, exc_info=failure.exc_value)
    threading.__excepthook__(failure)
