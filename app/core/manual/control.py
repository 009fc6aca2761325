"""The one object through which a front end moves the arm by hand."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial

from app.core.bulletin import Bulletin
from app.core.clock import Clock
from app.core.events import Notice
from app.core.manual.helm import Helm
from app.core.manual.recorder import Recorder, posture_of
from app.core.manual.shelf import Shelf
from app.core.manual.state import ManualState, RecordingSummary, Running
from app.core.manual.teleoperation import Teleoperation
from app.core.wording import Wording
from app.storage.database import Database
from app.storage.poses import Kind, PoseStore
from robot.arm.hardware.calibration import Connection
from robot.arm.link import ArmLink
from robot.arm.motion import Motion
from robot.episodes.episode import Source
from robot.manual.bounds import Bounds, RefusedError
from robot.manual.jogging import shift_tip, turn_joint
from robot.manual.recording import Recording, playback
from robot.manual.unfolding import way_to
from robot.phrase import Phrase
from robot.tasks.stack import TaskStack
from robot.world.desk import Desk
from robot.world.things import Point

log = logging.getLogger(__name__)


class ManualControl:
    """Use it from the thread of its asyncio loop. A method that returns a Phrase was refused: it says why.

    A move that the user ends returns None. What happens unasked is published as a Notice.
    """

    def __init__(
        self, arm: ArmLink, stack: TaskStack, clock: Clock, database: Database, bulletin: Bulletin
    ) -> None:
        self.state = ManualState()
        self.on_change: Callable[[], None] = lambda: None  # called when `is_busy` may have changed
        self.as_episode: Callable[[Source, str], AbstractContextManager[None]] = lambda *_: nullcontext()
        self._arm, self._clock, self._bulletin = arm, clock, bulletin
        self._listeners: list[Callable[[ManualState], None]] = []
        self._helm = Helm(arm, stack, self._publish)
        self._poses = Shelf(PoseStore(database, Kind.POSE), self._publish)
        self._recordings = Shelf(PoseStore(database, Kind.RECORDING), self._publish)
        self._recorder = Recorder(arm, clock, self._recordings, self._tell, self._publish)
        self._teleoperation: Teleoperation | None = None  # the latest, which may have ended
        self._following: set[asyncio.Task[Phrase | None]] = set()  # or they might be collected
        with bulletin.reporting_storage_errors():
            self._poses.refresh()
            self._recordings.refresh()
        self._publish()

    @property
    def is_busy(self) -> bool:
        """Whether manual control has the arm. Recording alone does not take it."""
        return self._helm.running is not None

    @property
    def joint_names(self) -> tuple[str, ...]:
        return self._arm.kinematics.joint_names

    def subscribe(self, listener: Callable[[ManualState], None]) -> Callable[[], None]:
        """The listener is given each new `state`. Returns a function that unsubscribes."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    async def jog_joint(self, joint: str, angle: float) -> Phrase | None:
        """Turn one of `joint_names` by `angle` rad. Call it at every repeat of a held button.

        A jog that is asked for while another is under way is dropped, so none is left over on letting go.
        """
        return await self._jog(lambda bounds, speed: turn_joint(bounds, joint, angle, speed))

    async def jog_tip(self, shift: Point) -> Phrase | None:
        """Move the fingertips by (x, y, z) metres along the desk's axes. It repeats as `jog_joint` does."""
        return await self._jog(lambda bounds, speed: shift_tip(bounds, shift, speed))

    async def _jog(self, plan: Callable[[Bounds, float], Motion]) -> Phrase | None:
        async def work() -> None:
            desk = self._arm.desk
            motion = await asyncio.to_thread(lambda: plan(self._bounds(desk), self._helm.speed))
            await self._helm.play(motion, desk, may_touch=True)

        return None if self._helm.running is Running.JOG else await self._helm.run(Running.JOG, work)

    def save_pose(self, name: str) -> Phrase | None:
        """Where the arm is now, limp or not."""
        return _refusal_of(
            lambda: self._poses.add(name, Recording(self.joint_names, (posture_of(self._arm),)))
        )

    async def go_to_pose(self, name: str) -> Phrase | None:
        """By a clear route. Returns on arrival."""

        async def work() -> None:
            posture = self._poses.find(name).postures_for(self.joint_names)[0]
            desk = await self._arm.look()
            way = await asyncio.to_thread(way_to, self._arm.kinematics, desk, posture, self._helm.speed)
            await self._helm.travel(way, desk)

        return await self._helm.run(Running.POSE, work, name)

    def rename_pose(self, name: str, new_name: str) -> Phrase | None:
        return _refusal_of(lambda: self._poses.rename(name, new_name))

    def delete_pose(self, name: str) -> Phrase | None:
        return _refusal_of(lambda: self._poses.delete(name))

    def start_recording(self, name: str = "") -> Phrase | None:
        """Record the joints, whatever moves them. Without a name, the recording gets a numbered one."""
        stem = Wording(self._bulletin.language).text("by_hand.kind.recording")
        return _refusal_of(lambda: self._recorder.start(name.strip() or self._recordings.numbered(stem)))

    def finish_recording(self) -> Phrase | None:
        """Trim the still ends and save. If the disk refuses, the recording is kept for another try."""
        return _refusal_of(self._recorder.finish)

    def discard_recording(self) -> None:
        self._recorder.discard()

    async def replay(self, name: str) -> Phrase | None:
        """Returns at the recording's end."""

        def plan(desk: Desk) -> tuple[list[Motion], Motion]:
            return playback(self._bounds(desk), self._recordings.find(name), self._helm.speed)

        async def work() -> None:
            desk = await self._arm.look()
            approach, motion = await asyncio.to_thread(plan, desk)
            await self._helm.travel(approach, desk)
            with self.as_episode(Source.REPLAY, name):
                await self._helm.play(motion, desk, may_touch=True)

        return await self._helm.run(Running.REPLAY, work, name)

    def rename_recording(self, name: str, new_name: str) -> Phrase | None:
        return _refusal_of(lambda: self._recordings.rename(name, new_name))

    def delete_recording(self, name: str) -> Phrase | None:
        return _refusal_of(lambda: self._recordings.delete(name))

    async def teleoperate(self, leader: Connection, *, align: bool = False) -> Phrase | None:
        """Returns once the arm follows the leader, which it does until `cancel` or `stop`.

        A leader that is far from the follower is refused, and `state.offers_alignment` is set. With
        `align`, the follower first moves slowly to the leader's pose.
        """
        as_episode = partial(self.as_episode, Source.TELEOPERATION, "")
        spell = Teleoperation(self._arm, self._helm, self._clock, self._tell, self._publish, as_episode)

        async def work() -> None:
            self._teleoperation = spell
            await spell.run(leader, align=align)

        following = asyncio.create_task(self._helm.run(Running.FOLLOWING, work))
        beginning = asyncio.create_task(spell.has_begun.wait())
        self._following.add(following)
        following.add_done_callback(self._following.discard)
        try:
            await asyncio.wait([following, beginning], return_when=asyncio.FIRST_COMPLETED)
        except asyncio.CancelledError:
            following.cancel()
            raise
        finally:
            beginning.cancel()
        return None if spell.has_begun.is_set() else following.result()

    def cancel(self) -> bool:
        """End the move or the teleoperation without a halt. Returns whether there was any."""
        return self._helm.cancel()

    def stop(self) -> bool:
        """Halt the arm if manual control has it, and save any recording. Returns whether anything ran."""
        return self._helm.stop() | self._recorder.interrupt()

    async def finish_moving(self) -> None:
        """As `cancel`, but returns only once the arm is at rest and free."""
        await self._helm.finish()

    async def close(self) -> None:
        await self.finish_moving()
        self._recorder.interrupt()

    def _bounds(self, desk: Desk) -> Bounds:
        return Bounds(self._arm.kinematics, desk)

    def _tell(self, phrase: Phrase) -> None:
        self._bulletin.publish(Notice(Wording(self._bulletin.language, self._arm.desk).say(phrase)))

    def _publish(self) -> None:
        if self._helm.running not in (None, Running.ALIGNING, Running.FOLLOWING):
            self._teleoperation = None  # and with it the offer to align
        spell = self._teleoperation
        state = ManualState(
            self._helm.running,
            self._helm.name,
            self._recorder.seconds,
            spell.state if spell else None,
            spell is not None and spell.is_too_far,
            tuple(self._poses.lengths),
            tuple(RecordingSummary(*each) for each in self._recordings.lengths.items()),
        )
        if state == self.state:
            return
        self.state = state
        self.on_change()
        for listener in tuple(self._listeners):
            try:
                listener(state)
            except Exception:
                log.exception("A listener failed on a ManualState")  # the arm must still be given up


def _refusal_of(deed: Callable[[], object]) -> Phrase | None:
    try:
        deed()
    except RefusedError as error:
        return error.reason
    return None
