"""The desk that front ends show: what is selected on it, and where a dragged thing would land."""

from __future__ import annotations

import asyncio

from app.core.bulletin import Bulletin
from app.core.events import DeskChanged, SelectionChanged
from app.perception.eyes import Eyes
from robot.arm.link import Body
from robot.arm.simulation.model import layout_of
from robot.phrase import Phrase
from robot.tasks.rearranging import dropped_at
from robot.world.desk import Desk
from robot.world.things import Thing


class ShownDesk:
    def __init__(self, body: Body, eyes: Eyes, bulletin: Bulletin) -> None:
        self.selected: str | None = None
        self._selected_as: tuple[object, ...] = ()  # what the camera calls it
        self._body, self._eyes, self._bulletin = body, eyes, bulletin
        self._announced = eyes.arm.desk

    @property
    def current(self) -> Desk:
        """The simulated desk itself, or what is believed of the real one."""
        return self._body.desk if self._body.is_simulated else self._eyes.arm.desk

    def select(self, thing_id: str | None) -> None:
        known = self._eyes.arm.desk
        by_camera = self._eyes.by_camera
        seen = known[thing_id] if by_camera and thing_id is not None and thing_id in known else None
        thing_id = thing_id if seen or thing_id in self.current else None
        called = (seen.names, seen.color, seen.kind) if seen else ()
        if (thing_id, called) != (self.selected, self._selected_as):
            self.selected, self._selected_as = thing_id, called
            self._bulletin.publish(SelectionChanged(thing_id, known if seen else None))

    async def after_dropping(self, thing_id: str, x: float, y: float) -> tuple[Thing, ...] | Phrase:
        """The things that would change, or why the thing cannot go there."""
        desk = self.current
        changed = await asyncio.to_thread(dropped_at, desk, thing_id, x, y)
        return changed if layout_of(self.current.things) == layout_of(desk.things) else Phrase("drag.gone")

    def announce_changes(self) -> None:
        if self.current != self._announced:
            self._announced = self.current
            self._bulletin.publish(DeskChanged(self.current))
        if self.selected is not None:
            self.select(self.selected)  # the camera may have lost it, or have been told its name
