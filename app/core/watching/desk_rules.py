"""Gives each desk rule its desk: the arm's, or the one before a camera that looks elsewhere."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from app.core.cameras import Cameras
from app.core.clock import Clock
from app.core.watching.desk_watch import DeskWatch
from app.perception.eyes import Eyes
from app.perception.observer import Glimpse
from scheduler.duty import ArmWork, Duty
from scheduler.engine import Scheduler
from scheduler.triggers import DeskEvent


class DeskRules:
    def __init__(self, eyes: Eyes, cameras: Cameras, scheduler: Scheduler, clock: Clock) -> None:
        self.may_use_camera = False
        self._eyes, self._cameras = eyes, cameras
        self._of_arm = DeskWatch(lambda: eyes.arm.desk, scheduler, clock, lambda: eyes.is_arm_busy())
        self._of_camera = DeskWatch(
            lambda: eyes.desk if eyes.latest else None, scheduler, clock, lambda: False
        )
        self._unsubscribe: Callable[[], None] | None = None

    def watch(self, duties: Iterable[Duty]) -> None:
        """For these, and no others. The arm never acts on what happens on another desk."""
        rules = [duty for duty in duties if isinstance(duty.trigger, DeskEvent)]
        looks_elsewhere = self.may_use_camera and not self._cameras.shows_the_arm
        apart = [duty for duty in rules if looks_elsewhere and not isinstance(duty.action, ArmWork)]
        self._of_arm.watch(duty for duty in rules if duty not in apart)
        self._of_camera.watch(apart)
        if apart and self._unsubscribe is None:
            self._of_camera.forget()  # the last picture may be an old one
            self._unsubscribe = self._eyes.subscribe(self._note_glimpse, keeps_watch=True)
        elif not apart and self._unsubscribe is not None:
            self._unsubscribe()
            self._unsubscribe = None

    def note_change(self, handled: Iterable[str] = ()) -> None:
        """The arm's desk may be different. The arm itself has moved the things that it `handled`."""
        self._of_arm.note_change(handled)

    def close(self) -> None:
        self.watch(())

    def _note_glimpse(self, glimpse: Glimpse) -> None:
        if glimpse.is_first:
            self._of_camera.forget()
        if glimpse.is_first or glimpse.changes:
            self._of_camera.note_change()
