"""Which port the arm is on. Listing opens none, and searching opens only likely adapters."""

from __future__ import annotations

import os
from collections.abc import Callable

from app.core.arm_setup.line import Line
from robot.arm.feetech.ports import PortInfo, list_ports
from robot.arm.hardware.identifying import ArmSpotter
from robot.phrase import Phrase


class PortPicker:
    def __init__(self, line: Line, last_used: str, in_use: Callable[[], str | None]) -> None:
        """`in_use` gives the connected follower's port."""
        self.adapters: list[PortInfo] = []
        self.port = ""
        self.news: tuple[Phrase, ...] = ()  # of the search
        self._line, self._last_used, self._in_use = line, last_used, in_use
        self._is_chosen = False  # by the user, so that plugging something in must not change it
        self._spotter: ArmSpotter | None = None

    @property
    def is_searching(self) -> bool:
        return self._spotter is not None

    @property
    def can_search(self) -> bool:
        return len(self._likely) > 1

    @property
    def objection(self) -> Phrase | None:
        return Phrase("arm_setup.port_in_use", port=self.port) if self._is_taken(self.port) else None

    def choose(self, port: str) -> None:
        self.port, self._is_chosen, self.news = port.strip(), True, ()

    def suggest_again(self) -> None:
        """After a pulled cable, since the adapter may come back under another name."""
        self._last_used, self._is_chosen = self.port, False

    async def refresh(self) -> None:
        if self._spotter is not None:
            await self._watch(self._spotter)
        self.adapters, suggestion = await self._line.call(self._look)
        if not self._is_chosen:
            self.port = suggestion

    async def search(self) -> None:
        """Watch for the arm that the user moves."""
        self._spotter = await self._line.call(ArmSpotter, self._likely)
        await self._watch(self._spotter)

    async def end_search(self) -> None:
        spotter, self._spotter = self._spotter, None
        if spotter is not None:
            self.news = ()
            await self._line.call(spotter.close)

    @property
    def _likely(self) -> list[str]:
        return [adapter.device for adapter in self.adapters if adapter.is_likely]

    async def _watch(self, spotter: ArmSpotter) -> None:
        moved = await self._line.call(spotter.moved)
        failures = tuple(spotter.failures.values())
        if moved is not None:
            await self.end_search()
            self.choose(moved)
            self.news = (Phrase("arm_setup.search.found", port=moved),)
        elif spotter.watched:
            self.news = (Phrase("arm_setup.search.move"), *failures)
        else:
            await self.end_search()
            self.news = (Phrase("arm_setup.search.nothing"), *failures)

    def _look(self) -> tuple[list[PortInfo], str]:
        """The free adapters, and the port to suggest."""
        adapters = [each for each in list_ports() if each.is_usb and not self._is_taken(each.device)]
        last, likely = self._last_used, [each.device for each in adapters if each.is_likely]
        is_listed = any(each.device == last for each in adapters)
        if not self._is_taken(last) and (is_listed or os.path.exists(last)):  # noqa: PTH110 - it may be a URL
            return adapters, last
        if len(likely) == 1:
            return adapters, likely[0]
        return adapters, last if "://" in last and not self._is_taken(last) else ""

    def _is_taken(self, port: str) -> bool:
        """A port may have several names, such as the links in /dev/serial/by-id."""
        in_use = self._in_use()
        return bool(port and in_use) and os.path.realpath(port) == os.path.realpath(in_use or "")
