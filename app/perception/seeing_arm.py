"""An arm whose desk is the one that Deskhand knows: by camera or not, and never through a cover."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from contextlib import asynccontextmanager, suppress

from app.cameras.source import CameraError
from app.perception.observer import Glimpse, Observer
from robot.arm.kinematics import Kinematics
from robot.arm.link import ArmLink
from robot.arm.motion import Motion
from robot.arm.simulation.sightlines import Sightlines
from robot.phrase import Phrase
from robot.planning.viewpoints import way_out_of_view
from robot.safety.guard import Cause, Halt
from robot.tasks.execution import carry_out
from robot.world.awareness import Awareness
from robot.world.desk import Desk, Joints
from robot.world.recollection import Sense
from robot.world.things import Thing

log = logging.getLogger(__name__)


class SeeingArm:
    """Implements `ArmLink` around another. Unless it `is_seeing`, it goes by that one's desk."""

    def __init__(
        self, body: ArmLink, observer: Observer, awareness: Awareness, say: Callable[[Phrase], str]
    ) -> None:
        self.awareness = awareness
        self.is_seeing = False
        self.is_engaged = False
        self.problem: Phrase | None = None  # why the last picture failed
        self.on_change: Callable[[], None] = lambda: None
        self._body, self._observer, self._say = body, observer, say
        self._stood_aside: tuple[Thing, ...] = ()  # for these things, as they were then believed to be
        body.on_change = self._on_body_change

    @property
    def is_simulated(self) -> bool:
        return self._body.is_simulated

    @property
    def kinematics(self) -> Kinematics:
        return self._body.kinematics

    @property
    def speed(self) -> float:
        return self._body.speed

    @speed.setter
    def speed(self, speed: float) -> None:
        self._body.speed = speed

    @property
    def desk(self) -> Desk:
        if not self.is_seeing:
            return self._known(self._body.desk)
        if self._observer.latest is None:
            return self._observer.desk  # with no picture yet, nothing has gone missing
        return self.awareness.know(self._observer.desk, Sense.CAMERA)

    def _known(self, desk: Desk) -> Desk:
        return self.awareness.know(desk, Sense.DIRECT if self._body.is_simulated else Sense.TOLD)

    @property
    def halt(self) -> Halt | None:
        if self._body.halt is None and self.is_seeing and self.problem is not None:
            return Halt(Cause.BLIND, self._say(self.problem))
        return self._body.halt

    @asynccontextmanager
    async def engaged(self) -> AsyncIterator[None]:
        async with self._body.engaged():
            self.is_engaged = True
            try:
                yield
            finally:
                self.is_engaged = False

    async def perform(self, motion: Motion, should_brake: Callable[[Desk], bool]) -> bool:
        if not self.is_seeing:
            return await self._body.perform(motion, lambda desk: should_brake(self._known(desk)))
        if self.problem is not None:
            return False
        return await self._body.perform(motion, lambda _: self.problem is not None or should_brake(self.desk))

    async def steer(self, targets: Joints) -> None:
        await self._body.steer(targets)

    async def look(self) -> Desk:
        await self._body.look()
        if self.is_seeing:
            with suppress(CameraError):  # `halt` tells of it
                await self.see()
                if self._observer.tracker.is_undecided:
                    await self.see()
        return self.desk

    async def examine(self, thing_ids: Collection[str], is_called_off: Callable[[], bool]) -> Desk:
        desk = await self.look()
        if (spot := self.awareness.uncovered_spot()) is not None and spot.id in thing_ids:
            return await self._look_under(spot, is_called_off)
        if not self.is_seeing or desk.held is not None or self.halt is not None or is_called_off():
            return desk
        doubtful = self._observer.tracker.doubtful.intersection(thing_ids)
        doubted = [desk[name] for name in doubtful if name in desk and desk[name] not in self._stood_aside]
        wanted = {each.id: each for thing in doubted for each in desk.with_container(thing)}
        if self._is_in_the_way_of(wanted.values()):
            await self._stand_aside(wanted.values(), is_called_off)
            self._stood_aside = tuple(thing for thing in self.desk.things if thing.id in wanted)
        return self.desk

    async def _look_under(self, spot: Thing, is_called_off: Callable[[], bool]) -> Desk:
        """A lifted cover may still be between the camera and the place where it stood."""
        if self.is_seeing and self._is_in_the_way_of([spot]) and self.halt is None and not is_called_off():
            await self._stand_aside([spot], is_called_off)
        if not self.is_seeing or (self.problem is None and not self._is_in_the_way_of([spot])):
            self.awareness.note_looked_under(spot.id)
        return self.desk

    def _is_in_the_way_of(self, things: Collection[Thing]) -> bool:
        return bool(things) and any(map(Sightlines(self.desk, self._observer.eye).is_behind_arm, things))

    async def _stand_aside(self, things: Collection[Thing], is_called_off: Callable[[], bool]) -> None:
        desk, eye = self.desk, self._observer.eye
        if step := await asyncio.to_thread(way_out_of_view, self.kinematics, self.speed, desk, eye, things):
            await carry_out(step, self, is_called_off)

    async def see(self) -> Glimpse:
        """Raises CameraError."""
        try:
            glimpse = await self._observer.see()
        except CameraError as error:
            self.problem = error.reason
            raise
        except Exception as error:  # whatever it was, the arm must not go on as if it could see
            log.exception("A picture could not be searched")
            self.problem = Phrase("eyes.not_searched", cause=str(error).rstrip("."))
            raise CameraError(self.problem) from error
        else:
            self.problem = None
            return glimpse
        finally:
            self.on_change()

    def stop(self) -> None:
        self._body.stop()

    async def reset(self) -> None:
        await self._body.reset()
        if self.problem is not None:
            await self.look()

    async def relocate(self, things: Sequence[Thing]) -> None:
        await self._body.relocate(things)

    async def set_desk(self, desk: Desk) -> None:
        self._observer.start_afresh()
        await self._body.set_desk(desk)
        if self.is_simulated:  # a replay brings along what was remembered then
            recalled = desk.recollection.last_seen.keys() - {each.id for each in desk.gone}
            self.awareness.start_afresh(things=(each for each in desk.things if each.id in recalled))
            self.on_change()
        if self.is_seeing:
            await self.look()

    async def close(self) -> None:
        await self._body.close()

    def _on_body_change(self) -> None:
        if self._observer.latest is not None:
            self._observer.follow_arm()
        self.on_change()
