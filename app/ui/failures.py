"""Catches what nobody expected, in Qt's slots, asyncio's callbacks and threads alike."""

from __future__ import annotations

import asyncio
import logging
import sys
import threading
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

log = logging.getLogger(__name__)


def origin_of(error: BaseException) -> str:
    """The same for each repeat of an error: its type, and the line that raised it."""
    places = [f"{frame.f_code.co_filename}:{line}" for frame, line in traceback.walk_tb(error.__traceback__)]
    return " ".join([type(error).__name__, *places[-1:]])


@contextmanager
def reporting_failures(report: Callable[[BaseException], None]) -> Iterator[None]:
    """Log each uncaught exception, and pass it to `report` on the running loop's thread."""
    loop = asyncio.get_running_loop()
    repeats: Counter[str] = Counter()

    def deliver(error: BaseException) -> None:
        try:
            report(error)
        except Exception:  # or the report of a failure would fail and be reported for ever
            log.exception("The failure could not be shown")

    def handle(error: BaseException | None) -> None:
        if error is None or isinstance(error, SystemExit):
            return
        loop.call_soon_threadsafe(deliver, error)
        origin = origin_of(error)
        repeats[origin] += 1
        if str(repeats[origin]).rstrip("0") == "1":  # 1, 10, 100…, or a storm would rotate its own cause away
            log.error("Unexpected failure (number %d of its kind)", repeats[origin], exc_info=error)

    def handle_in_loop(_loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        if "exception" in context:
            handle(context["exception"])
        else:
            log.warning("%s", context["message"])

    earlier = sys.excepthook, threading.excepthook
    sys.excepthook = lambda _type, error, _traceback: handle(error)
    threading.excepthook = lambda details: handle(details.exc_value)
    loop.set_exception_handler(handle_in_loop)
    try:
        yield
    finally:
        sys.excepthook, threading.excepthook = earlier
        loop.set_exception_handler(None)
