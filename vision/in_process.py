"""A `Worker` without the process, for headless runs on virtual time, where nothing else waits meanwhile."""

from __future__ import annotations

from collections.abc import Callable
from typing import Concatenate, Generic

from vision.worker import Arguments, Resident, Result


class InProcess(Generic[Resident]):
    def __init__(self, build: Callable[[], Resident]) -> None:
        self._build = build
        self._resident: Resident | None = None

    async def call(
        self,
        method: Callable[Concatenate[Resident, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        if self._resident is None:
            self._resident = self._build()
        return method(self._resident, *args, **kwargs)

    def close(self) -> None:
        resident, self._resident = self._resident, None
        if close := getattr(resident, "close", None):
            close()
