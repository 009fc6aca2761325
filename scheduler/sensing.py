"""Looks at files and processes. A look is a short text that differs when they do, and is empty for none."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from scheduler.triggers import FileChange, ProcessEnd, Trigger

Watched = FileChange | ProcessEnd


def first_look(trigger: Trigger) -> str | None:
    return look_at([trigger])[trigger] if isinstance(trigger, Watched) else None


def look_at(triggers: Iterable[Watched]) -> dict[Watched, str]:
    looks: dict[Watched, str] = {}
    running: set[str] | None = None
    for trigger in set(triggers):
        match trigger:
            case FileChange(path):
                looks[trigger] = _look_at_file(path)
            case ProcessEnd(int(process_id)):
                looks[trigger] = _look_at_process(process_id)
            case ProcessEnd(str(name)):
                running = _running_names() if running is None else running
                looks[trigger] = "running" if _plain(name) in running else ""
    return looks


def _look_at_file(path: str) -> str:
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return ""
    return f"{status.st_mtime_ns} {status.st_size} {status.st_ino}"


def _look_at_process(process_id: int) -> str:
    """When it started, since its id may be given to another."""
    import psutil

    try:
        process = psutil.Process(process_id)
        if process.status() == psutil.STATUS_ZOMBIE:
            return ""
        # Linux counts from the time of boot, which moves when the clock is set.
        return f"{process.create_time() - (psutil.boot_time() if psutil.LINUX else 0):.2f}"
    except psutil.NoSuchProcess:
        return ""
    except psutil.AccessDenied:
        return "running"


def _running_names() -> set[str]:
    import psutil

    found = (process.info for process in psutil.process_iter(["name", "status"]))
    return {_plain(each["name"] or "") for each in found if each["status"] != psutil.STATUS_ZOMBIE}


def _plain(name: str) -> str:
    return name.strip().casefold().removesuffix(".exe")
