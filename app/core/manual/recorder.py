"""Records the arm's joints, whatever moves them. It does not take the arm."""

from __future__ import annotations

import asyncio
from collections.abc import Callable

from app.core.clock import Clock
from app.core.manual.shelf import Shelf
from robot.arm.link import ArmLink
from robot.manual.bounds import RefusedError
from robot.manual.recording import LONGEST, PERIOD, Take
from robot.phrase import Phrase
from robot.world.desk import Joints


def posture_of(arm: ArmLink) -> Joints:
    """What to keep of where the arm is. A driven arm's targets bring back its grip, and do not sag twice."""
    return arm.desk.targets if arm.halt is None else arm.desk.joints


class Recorder:
    def __init__(
        self,
        arm: ArmLink,
        clock: Clock,
        shelf: Shelf,
        tell: Callable[[Phrase], None],
        on_change: Callable[[], None],
    ) -> None:
        self._arm, self._clock, self._shelf = arm, clock, shelf
        self._tell, self._on_change = tell, on_change
        self._take: Take | None = None  # kept until it has been saved
        self._name = ""
        self._sampling: asyncio.Task[None] | None = None

    @property
    def seconds(self) -> float | None:
        return None if self._take is None else round(self._take.seconds, 1)

    def start(self, name: str) -> None:
        """Raises RefusedError."""
        if self._take is not None:
            raise RefusedError(Phrase("by_hand.recording.under_way"))
        self._name = self._shelf.free_name(name)
        self._take = Take(self._arm.kinematics.joint_names, self._clock.monotonic(), posture_of(self._arm))
        self._sampling = asyncio.create_task(self._sample(self._take))
        self._on_change()

    async def _sample(self, take: Take) -> None:
        while take.seconds < LONGEST:
            await self._clock.sleep(PERIOD)
            take.add(self._clock.monotonic(), posture_of(self._arm))
            self._on_change()
        self._tell(Phrase("by_hand.recording.too_long", minutes=LONGEST / 60))
        self.interrupt()

    def finish(self) -> str:
        """Returns the name that it was saved under. Raises RefusedError."""
        if self._take is None:
            raise RefusedError(Phrase("by_hand.recording.none"))
        if self._stop_sampling():
            self._take.add(self._clock.monotonic(), posture_of(self._arm))
        if (recording := self._take.trimmed()) is None:
            self.discard()
            raise RefusedError(Phrase("by_hand.recording.still"))
        name = self._shelf.add_as_new(self._name, recording)
        self.discard()
        return name

    def interrupt(self) -> bool:
        """Finish unasked, and tell the user what became of it. Returns whether there was a recording."""
        if self._take is None:
            return False
        try:
            self._tell(Phrase("by_hand.recording.kept", name=self.finish()))
        except RefusedError as error:
            self._tell(error.reason)
        return True

    def discard(self) -> None:
        self._stop_sampling()
        self._take = None
        self._on_change()

    def _stop_sampling(self) -> bool:
        sampling, self._sampling = self._sampling, None
        return sampling is not None and sampling.cancel()
