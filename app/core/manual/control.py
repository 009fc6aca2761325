"""The one object through which a front end moves the arm by hand."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from app.core.bulletin import Bulletin
from app.core.clock import Clock
from app.core.manual.state import ManualState
from app.storage.database import Database
from robot.arm.link import ArmLink
from robot.phrase import Phrase
from robot.tasks.stack import TaskStack
from robot.world.things import Point

if TYPE_CHECKING:
    from robot.arm.hardware.calibration import Connection


class ManualControl:
    """Use it from the thread of its asyncio loop. A method that returns a Phrase was refused: it says why.

    Word it with `Wording(language, desk).say(phrase)`. What happens unasked is published as a Notice.
    """

    def __init__(
        self, arm: ArmLink, stack: TaskStack, clock: Clock, database: Database, bulletin: Bulletin
    ) -> None:
        self.state = ManualState()
        self.on_change: Callable[[], None] = lambda: None  # called when `is_busy` may have changed
        self._arm = arm
        self._listeners: list[Callable[[ManualState], None]] = []

    @property
    def is_busy(self) -> bool:
        """Whether manual control has the arm. Recording alone does not take it."""
        return self.state.running is not None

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

    async def jog_tip(self, shift: Point) -> Phrase | None:
        """Move the fingertips by (x, y, z) metres along the desk's axes. It repeats as `jog_joint` does."""

    def save_pose(self, name: str) -> Phrase | None:
        """Where the arm is now, limp or not."""

    async def go_to_pose(self, name: str) -> Phrase | None:
        """Returns on arrival."""

    def rename_pose(self, name: str, new_name: str) -> Phrase | None: ...

    def delete_pose(self, name: str) -> Phrase | None: ...

    def start_recording(self, name: str = "") -> Phrase | None:
        """Record the joints, whatever moves them. Without a name, the recording gets a numbered one."""

    def finish_recording(self) -> Phrase | None:
        """Trim the still ends and save. If the disk refuses, the recording is kept for another try."""

    def discard_recording(self) -> None: ...

    async def replay(self, name: str) -> Phrase | None:
        """Returns at the recording's end."""

    def rename_recording(self, name: str, new_name: str) -> Phrase | None: ...

    def delete_recording(self, name: str) -> Phrase | None: ...

    async def teleoperate(self, leader: Connection, *, align: bool = False) -> Phrase | None:
        """Returns once the arm follows the leader, which it does until `cancel` or `stop`.

        A leader that is far from the follower is refused, and `state.offers_alignment` is set. With
        `align`, the follower first moves slowly to the leader's pose.
        """

    def cancel(self) -> bool:
        """End the move or the teleoperation without a halt. Returns whether there was any."""
        return False

    def stop(self) -> bool:
        """Halt the arm if manual control has it, and save any recording. Returns whether anything ran."""
        return False

    async def close(self) -> None: ...
