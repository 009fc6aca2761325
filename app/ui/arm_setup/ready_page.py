"""The last look before connecting."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from app.core.arm_setup.sight import camera_lack
from app.core.arm_setup.wizard import ArmWizard
from app.core.companion import Companion
from app.ui.arm_setup.page import Page
from app.ui.arm_setup.parts import bullet
from app.ui.controls import STRETCH, PhraseLabel, column, row
from app.ui.fields import Segments
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from robot.arm.hardware.lerobot_files import Role
from robot.arm.hardware.status import Torque


class ReadyPage(Page):
    def __init__(self, appearance: Appearance, companion: Companion, role: Role) -> None:
        super().__init__(appearance, "ready")
        self._companion, key = companion, self._key
        self.next_key = f"{key}.{role}"
        self.mismatch = self._button("mismatch", "compact")
        self.objects = Segments(appearance, f"{key}.objects", ("truth", "camera"), "truth")
        self._objects_hint, self._lack = self._label("truth_hint"), PhraseLabel(appearance, "hint")
        self._followers = QWidget()
        self._followers.setLayout(
            column(
                self._label("checklist", "caption"),
                *(
                    bullet(appearance, f"{key}.{item}", "go-forward")
                    for item in ("clamped", "clear", "switch")
                ),
                bullet(appearance, f"{key}.untried", "warning", Tone.WARNING),
                8,
                self._label("objects.caption", "caption"),
                self.objects,
                self._objects_hint,
                self._lack,
                spacing=5,
            )
        )
        self._lay_out(row(self.mismatch, STRETCH), self._followers)
        self._followers.setVisible(role is Role.FOLLOWER)

    @property
    def perception(self) -> str:
        """The value for the setting camera.perception."""
        return "camera" if self.objects.buttons["camera"].isChecked() else "truth"

    def show_wizard(self, wizard: ArmWizard) -> None:
        is_holding = wizard.reading.torque in (Torque.ON, Torque.MIXED)
        self.text.set_key(f"{self._key}.{'holding_text' if is_holding else 'text'}")
        lack = camera_lack(self._companion)
        self._lack.show_phrase(lack)
        self.objects.buttons["camera"].setEnabled(lack is None)
        if lack is not None:
            self.objects.buttons["truth"].setChecked(True)
        self._objects_hint.set_key(f"{self._key}.{self.perception}_hint")
