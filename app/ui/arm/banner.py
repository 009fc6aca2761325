"""Says at all times which arm obeys, and what its servos report of their torque."""

from __future__ import annotations

from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent

from app.ui.controls import Button, restyle
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from robot.arm.hardware.status import Torque


def banner_key(torque: Torque | None) -> str:
    """None stands for the simulated arm."""
    return f"arm.banner.{torque or 'simulation'}"


class ArmBanner(Button):
    """The two differ in words, icon and outline as well as in colour."""

    def __init__(self, appearance: Appearance) -> None:
        self._torque: Torque | None = None
        super().__init__(appearance, banner_key(None), "armBanner", icon="cube", tone=Tone.TEXT)

    def show_torque(self, torque: Torque | None) -> None:
        if torque is self._torque:
            return
        self._torque = torque
        self.set_key(banner_key(torque))
        self.set_icon(*(("cube", Tone.TEXT) if torque is None else ("power", Tone.ON_REAL)))
        restyle(self, "real", torque is not None)
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, self.text()))

    def _translate(self) -> None:
        super()._translate()
        hint = self._appearance.text("arm.banner.real_hint" if self._torque else "arm.banner.simulation_hint")
        self.setToolTip(hint)
        self.setAccessibleDescription(hint)
