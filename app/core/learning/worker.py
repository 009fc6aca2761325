"""The process in which the app has a lesson taken, at the lowest priority.

Its arguments are the data folder and a language. It prints one JSON object a line: `percent` as it goes,
and at the end `version` or `error`. It ends with its input, so that it cannot outlive the app.
"""

from __future__ import annotations

import json
import os
import sys
import threading
from contextlib import suppress
from pathlib import Path

import psutil

from app.core.learning.versions import LearningError
from app.core.wording import Wording
from robot.phrase import Language


def _tell(**news: object) -> None:
    sys.stdout.write(json.dumps(news) + "\n")
    sys.stdout.flush()


def _end_with_input() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main(data_folder: str, language: str) -> None:
    with suppress(psutil.Error):
        psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))
    # Only now, since importing is itself seconds of work.
    from app.core.clock import SystemClock
    from app.core.learning.lesson import take_lesson
    from app.core.learning.shelf import Shelf

    threading.Thread(target=_end_with_input, daemon=True).start()
    try:
        version = take_lesson(
            Shelf(Path(data_folder)), None, SystemClock(), lambda share: _tell(percent=int(100 * share))
        )
    except LearningError as error:
        _tell(error=Wording(Language(language)).say(error.reason))
    else:
        _tell(version=version.number)


if __name__ == "__main__":
    main(*sys.argv[1:])
