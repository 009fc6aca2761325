"""What can be asked of the arm just now and, where not, why not."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum, auto

from app.core.events import Activity, ActivityChanged
from app.core.manual.state import ManualState, Running
from robot.arm.hardware.status import ArmStatus, Torque
from robot.phrase import Phrase

_BUSY = (Activity.PLANNING, Activity.WAITING, Activity.MOVING)


class Deed(StrEnum):
    """What can be done to a real arm as a whole. Each has a table of words under `ui.arm.deed`."""

    WAKE = auto()
    HOLD = auto()
    REST = auto()
    GO_LIMP = auto()
    REMEMBER = auto()
    DISCONNECT = auto()


@dataclass(frozen=True)
class Situation:
    activity: ActivityChanged
    status: ArmStatus | None = None  # None while the arm is simulated
    manual: ManualState = field(default_factory=ManualState)
    under_way: Deed | None = None

    @property
    def objection_to_connecting(self) -> Phrase | None:
        """To opening either wizard."""
        is_busy = self.under_way is not None or self.activity.activity in _BUSY
        return Phrase("ui.arm.not_now.busy") if is_busy else None

    @property
    def objection_to_anything(self) -> Phrase | None:
        if self.status is not None and not self.status.is_linked:
            return Phrase("ui.arm.not_now.silent")
        return self.objection_to_connecting

    @property
    def objection_to_moving(self) -> Phrase | None:
        """By hand. A jog is none, or a held button would be disabled by its own first step."""
        if self.status is not None and not self.status.is_linked:
            return Phrase("ui.arm.not_now.silent")
        if self.activity.is_limp:
            return Phrase("ui.arm.not_now.limp")
        if self._is_halted:
            return Phrase("ui.arm.not_now.halted")
        return None if self.manual.running is Running.JOG else self.objection_to_connecting

    def objection_to(self, deed: Deed) -> Phrase | None:
        if self.status is None:
            return Phrase("ui.arm.not_now.simulated")
        if deed is Deed.DISCONNECT and self.under_way is None:
            return None  # it ends the tasks itself, and asks if it cannot park
        if objection := self.objection_to_anything:
            return objection
        if deed in (Deed.GO_LIMP, Deed.REST) and self.status.torque is Torque.OFF:
            return Phrase("ui.arm.not_now.off_already")
        if deed is Deed.REMEMBER and self.status.torque is not Torque.OFF:
            return Phrase("ui.arm.not_now.needs_limp")
        if deed is Deed.HOLD and self.status.torque is Torque.ON and not self.activity.is_limp:
            return Phrase("ui.arm.not_now.on_already")
        if deed in (Deed.WAKE, Deed.REST) and self._is_halted:
            return Phrase("ui.arm.not_now.halted")
        return None

    @property
    def _is_halted(self) -> bool:
        return self.activity.activity in (Activity.HALTED, Activity.LOST) and not self.activity.is_limp
