"""Runs one function in a process of its own, where a driver may hang or crash and no loop waits on it."""

from __future__ import annotations

from collections.abc import Callable

from vision.worker import Arguments, Result, Worker

_PATIENCE = 60.0  # s
_ENVIRONMENT = {"MUJOCO_GL": "disable", "QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM": "1"}


async def apart(
    function: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    """Raises WorkerError, or whatever the function does."""
    worker = Worker(object, name="The check's process", timeout=_PATIENCE, environment=_ENVIRONMENT)
    try:
        return await worker.call(_run, function, *args, **kwargs)
    finally:
        worker.close()


def _run(
    _resident: object,
    function: Callable[Arguments, Result],
    /,
    *args: Arguments.args,
    **kwargs: Arguments.kwargs,
) -> Result:
    return function(*args, **kwargs)
