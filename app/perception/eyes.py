"""The desk camera, as the Companion, its panels and its duties use it."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from app.cameras.simulated_source import SimulatedSource
from app.cameras.source import CameraError, FrameSource
from app.core.bulletin import Bulletin
from app.core.clock import Clock
from app.core.events import Event, TraceRecorded
from app.core.wording import Wording
from app.perception.observer import Glimpse, Observer
from app.perception.searching import Searcher
from app.perception.seeing_arm import SeeingArm
from robot.arm.link import ArmLink
from robot.phrase import Phrase
from robot.world.awareness import Awareness
from robot.world.desk import Desk
from robot.world.sightings import Acquaintance, Correction
from vision.desk.camera import Calibration
from vision.frames import Frame

log = logging.getLogger(__name__)

# Seconds from one picture to the next.
WHILE_WORKING, WHILE_IDLE, AFTER_FAILURE = 0.1, 0.5, 3.0

Listener = Callable[[Glimpse], None]


class Eyes:
    """It costs nothing until tasks go `by_camera`, or someone asks for a picture."""

    def __init__(self, body: ArmLink, clock: Clock, bulletin: Bulletin, *, in_process: bool) -> None:
        """`in_process` suits virtual time: there are no workers, and a picture is taken only when needed."""
        self.simulated = SimulatedSource(lambda: body.desk, in_process=in_process)
        self.rests_when_idle = False  # take no picture unasked unless a task is under way
        self.is_arm_busy: Callable[[], bool] = lambda: False
        self.acquainted: Callable[[], Iterable[Acquaintance]] = tuple  # what a real camera should recognise
        self.on_correction: Callable[[], None] = lambda: None
        self._clock, self._in_process = clock, in_process
        self._observer = Observer(
            body.kinematics,
            lambda: (body.desk.joints, body.desk.targets),
            self.simulated,
            Searcher(in_process=in_process),
            clock,
        )
        awareness = Awareness(lambda: clock.now().timestamp())
        self.arm = SeeingArm(
            body, self._observer, awareness, lambda phrase: Wording(bulletin.language).say(phrase)
        )
        self._wants_camera = self._is_set_aside = False
        self._listeners: list[tuple[Listener, bool]] = []
        self._watch: asyncio.Task[None] | None = None
        self._observer.on_glimpse = self._tell
        self._observer.scene = lambda: body.desk.things if self.source is self.simulated else ()
        self._observer.acquainted = lambda: () if self.source is self.simulated else self.acquainted()
        bulletin.subscribe(self._on_event)

    @property
    def by_camera(self) -> bool:
        """Whether tasks act on what the camera sees. A change waits for the tasks under way to end."""
        return self.arm.is_seeing

    @by_camera.setter
    def by_camera(self, by_camera: bool) -> None:
        self._wants_camera = by_camera
        self._switch()

    @contextmanager
    def set_aside(self) -> Iterator[None]:
        """Meanwhile tasks do not go by the camera, so that the arm can move to calibrate it."""
        self._is_set_aside = True
        self._switch()
        try:
            yield
        finally:
            self._is_set_aside = False
            self._switch()

    def vet_with(self, vet: Callable[[Frame], Awaitable[None]]) -> None:
        """It sees each picture before the detector does, and refuses one by raising CameraError."""
        self._observer.vet = vet

    @property
    def source(self) -> FrameSource:
        return self._observer.source

    def use(self, source: FrameSource | None, calibration: Calibration | None = None) -> None:
        """Look through another camera; None is the simulated one. The one before is closed."""
        source = source or self.simulated
        if source is not self.source:
            self.source.close()
            self._observer.source, self.arm.problem = source, None
            self._observer.start_afresh()
        self.calibration = calibration or self.simulated.mount

    @property
    def calibration(self) -> Calibration:
        return self._observer.calibration

    @calibration.setter
    def calibration(self, calibration: Calibration) -> None:
        self._observer.calibration = calibration

    @property
    def latest(self) -> Glimpse | None:
        return self._observer.latest

    @property
    def desk(self) -> Desk:
        """As the camera has seen it, whether or not tasks go by that."""
        return self._observer.desk

    @property
    def problem(self) -> Phrase | None:
        """Why the last picture failed."""
        return self.arm.problem

    @property
    def is_watching(self) -> bool:
        return self._watch is not None

    async def glimpse(self) -> Glimpse:
        """Take a picture now and search it. Raises CameraError. `source.picture()` gives a bare frame."""
        return await self.arm.see()

    @property
    def is_behind(self) -> bool:
        """Whether a request must wait for `catch_up`, not to be read against a stale desk."""
        return self.by_camera and (self.latest is None or self.rests_when_idle or not self.is_watching)

    async def catch_up(self) -> Desk:
        return await self.arm.look()

    def subscribe(self, listener: Listener, *, keeps_watch: bool = False) -> Callable[[], None]:
        """Returns a function that unsubscribes. Until then, `keeps_watch` has pictures taken all the time."""
        entry = (listener, keeps_watch)

        def unsubscribe() -> None:
            if entry in self._listeners:
                self._listeners.remove(entry)
                self._keep_watch()

        self._listeners.append(entry)
        self._keep_watch()
        return unsubscribe

    def correct(self, thing_id: str, correction: Correction) -> None:
        """It sticks to the thing wherever that goes. Raises KeyError if the thing is no longer known."""
        self._observer.correct(thing_id, correction)
        self.arm.on_change()
        self.on_correction()

    @property
    def acquaintances(self) -> tuple[Acquaintance, ...] | None:
        """All that a real camera knows by sight. None until one has taken a picture."""
        is_looking = self.source is not self.simulated and self.latest is not None
        return self._observer.tracker.acquaintances if is_looking else None

    async def close(self) -> None:
        watch, self._watch = self._watch, None
        self._listeners.clear()
        if watch is not None:
            watch.cancel()
            await asyncio.wait([watch])
        self.source.close()
        self._observer.searcher.close()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, TraceRecorded):
            self._switch()

    def _switch(self) -> None:
        is_wanted = self._wants_camera and not self._is_set_aside
        if is_wanted != self.arm.is_seeing and not self.is_arm_busy():
            self.arm.is_seeing = is_wanted
            self._keep_watch()
            self.arm.on_change()

    def _keep_watch(self) -> None:
        is_wanted = (self.by_camera and not self._in_process) or any(keeps for _, keeps in self._listeners)
        if is_wanted and self._watch is None:
            self._watch = asyncio.create_task(self._watch_for_ever())
        elif not is_wanted and self._watch is not None:
            self._watch.cancel()
            self._watch = None
            self.source.close()

    async def _watch_for_ever(self) -> None:
        while True:
            with suppress(CameraError):  # `problem` tells of it
                if self.is_arm_busy() or not self.rests_when_idle:
                    await self.arm.see()
            pause = WHILE_WORKING if self.arm.is_engaged else WHILE_IDLE
            await self._clock.sleep(AFTER_FAILURE if self.problem else pause)

    def _tell(self, glimpse: Glimpse) -> None:
        for listener, _ in tuple(self._listeners):
            try:
                listener(glimpse)
            except Exception:
                log.exception("A listener failed on a picture")  # the others still need it
