"""Small pieces that the pages of the Arm tab have in common."""

from __future__ import annotations

import math

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from app.core.wording import Wording
from app.ui.arm.situation import Deed, Situation
from app.ui.controls import STRETCH, Button, PhraseLabel, column, row
from app.ui.look.appearance import Appearance
from robot.phrase import Phrase

_ICONS = {
    Deed.WAKE: "power",
    Deed.HOLD: "pause",
    Deed.GO_LIMP: "hand",
    Deed.REST: "rest",
    Deed.REMEMBER: "pin",
    Deed.DISCONNECT: "plug",
}


def joint_label(joint: str) -> Phrase:
    return Phrase(f"ui.arm.joint.{joint}")


def degrees(angle: float) -> str:
    return f"{round(math.degrees(angle))}°"


def percent(share: float) -> str:
    return f"{100 * share:.1f}%"


def object_to(widget: QWidget, objection: Phrase | None, appearance: Appearance) -> None:
    """Disable a control and have it say why, or with None, enable it."""
    words = Wording(appearance.language).say(objection) if objection else ""
    widget.setEnabled(objection is None)
    widget.setToolTip(words)
    widget.setAccessibleDescription(words)


class Callout(QFrame):
    """A phrase in a box, which is hidden while there is none."""

    def __init__(self, appearance: Appearance, style: str) -> None:
        super().__init__()
        self.setObjectName(style)
        self.label = PhraseLabel(appearance, "smallPrint")
        self._row = row(self.label, margins=(10, 6, 8, 6))
        self.setLayout(self._row)
        self.hide()

    def add(self, button: Button) -> None:
        self._row.addWidget(button)

    def show_phrase(self, phrase: Phrase | None) -> None:
        self.label.show_phrase(phrase)
        self.setVisible(phrase is not None)


class DeedButton(QWidget):
    """Under it is what it does, or why it is disabled. A reason that they all share is left to the page."""

    wanted = Signal(object)  # its Deed

    def __init__(self, appearance: Appearance, deed: Deed) -> None:
        super().__init__()
        self._appearance, self._deed = appearance, deed
        self.button = Button(appearance, f"arm.deed.{deed}.name", "compact", icon=_ICONS[deed])
        self.button.clicked.connect(lambda: self.wanted.emit(deed))
        self.hint = PhraseLabel(appearance, "hint")
        self.setLayout(column(self.button, self.hint, STRETCH, spacing=3))

    def show_situation(self, situation: Situation) -> None:
        objection = situation.objection_to(self._deed)
        object_to(self.button, objection, self._appearance)
        own_objection = None if situation.objection_to_anything else objection
        self.hint.show_phrase(own_objection or Phrase(f"ui.arm.deed.{self._deed}.hint"))
