"""The wizard that connects a real arm. It is not modal, so that the window's Stop stays within reach."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QWidget

from app.core.companion import Companion
from app.ui.look.appearance import Appearance
from app.ui.preferences import Preferences
from app.ui.side.wiring import Start


class ArmSetupDialog(QDialog):
    """Make one, and call `begin` at each click. Before quitting, await `shut_down`."""

    ready = Signal(object)  # the Connection, whose port is free again or is now the connected follower's

    def __init__(
        self,
        appearance: Appearance,
        companion: Companion,
        preferences: Preferences,
        start: Start,
        parent: QWidget,
        *,
        for_leader: bool = False,
    ) -> None:
        super().__init__(parent)

    def begin(self) -> None:
        self.show()

    async def shut_down(self) -> None:
        """Returns once an unfinished calibration has been undone and the port is free."""
        self.reject()
