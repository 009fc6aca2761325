"""What every page of the wizard has."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from PySide6.QtWidgets import QWidget

from app.core.arm_setup.wizard import ArmWizard
from app.ui.arm_setup.arm_view import Callout
from app.ui.arm_setup.parts import KEY
from app.ui.controls import Button, Label, Part, column
from app.ui.look.appearance import Appearance
from robot.world.desk import Joints


@dataclass(frozen=True)
class Pose:
    """A picture of the arm. Keys are those of the `ui` table."""

    joints: Joints
    caption_key: str
    callouts: Mapping[str, Callout] = field(default_factory=dict)


class Page(QWidget):
    """The words at the side. To their left is its `main`, or else the pictures."""

    def __init__(self, appearance: Appearance, name: str, prefix: str = "") -> None:
        """`prefix` is that of the keys of its first heading and text."""
        super().__init__()
        self._appearance, self._key = appearance, f"{KEY}.{name}"
        self.main: QWidget | None = None
        self.heading, self.text = self._label(f"{prefix}heading", "heading"), self._label(f"{prefix}text", "")
        self.next_key = f"{KEY}.next"
        self.pose: Pose | None = None

    @property
    def is_answered(self) -> bool:
        """Whether the user has confirmed what the page asks before it goes on."""
        return True

    @property
    def first(self) -> QWidget | None:
        """What gets the focus; None for the button that goes on."""
        return None

    def show_wizard(self, wizard: ArmWizard) -> None:
        raise NotImplementedError

    def _label(self, name: str, style: str = "hint") -> Label:
        return Label(self._appearance, f"{self._key}.{name}", style, wrap=True)

    def _button(self, name: str, style: str = "", icon: str = "") -> Button:
        return Button(self._appearance, f"{self._key}.{name}", style, icon=icon)

    def _lay_out(self, *parts: Part) -> None:
        self.setLayout(column(self.heading, self.text, *parts, spacing=10))

    def _lay_out_main(self, *parts: Part) -> None:
        self.main = QWidget()
        self.main.setLayout(column(*parts, spacing=8))
