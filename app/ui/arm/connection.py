"""The page for connecting a real arm, its motors and speed, and where the objects come from."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from app.ui.arm.parts import DeedButton, object_to
from app.ui.arm.situation import Deed, Situation
from app.ui.controls import Button, Label, PhraseLabel, column, framed, row
from app.ui.dialogs.settings_fields import Setting, SpeedSlider
from app.ui.duties.parts import section
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.preferences import Preferences
from robot.phrase import Phrase


class ConnectionPage(QWidget):
    deed_wanted = Signal(object)  # a Deed

    def __init__(self, appearance: Appearance, preferences: Preferences) -> None:
        super().__init__()
        self._appearance = appearance
        self.heading = Label(appearance, "arm.banner.simulation", "strong", wrap=True)
        self.account = PhraseLabel(appearance, "smallPrint")
        self.connect_button = Button(appearance, "arm.connect", "primary", icon="plug", tone=Tone.ON_ACCENT)
        self.connect_hint = PhraseLabel(appearance, "hint")
        self._offer = framed(column(self.connect_button, self.connect_hint, spacing=4))

        self.deeds = {deed: DeedButton(appearance, deed) for deed in Deed}
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(8)
        for index, button in enumerate(self.deeds.values()):
            button.wanted.connect(self.deed_wanted)
            grid.addWidget(button, *divmod(index, 2))
            grid.setColumnStretch(index % 2, 1)
        self._motors = framed(grid)

        self.speed = SpeedSlider(appearance, "settings.real_speed", Setting(preferences, "real_arm", "speed"))
        self.source = PhraseLabel(appearance, "hint")
        self.lab_button = Button(appearance, "arm.objects.lab", "compact", icon="lab")
        self.camera_button = Button(appearance, "arm.objects.camera", "compact", icon="camera")
        self.setLayout(
            column(
                framed(column(self.heading, self.account, spacing=2, margins=(10, 8, 10, 8)), "well"),
                self._offer,
                self._motors,
                section(appearance, "settings.real_speed.name", self.speed),
                section(
                    appearance, "arm.objects.name", self.source, row(self.lab_button, self.camera_button)
                ),
                spacing=12,
            )
        )

    def show_situation(self, situation: Situation, *, by_camera: bool) -> None:
        status = situation.status
        source = "by_camera" if by_camera else "by_hand" if status else "simulated"
        self.source.show_phrase(Phrase(f"ui.arm.objects.{source}"))
        self._offer.setVisible(status is None)
        self._motors.setVisible(status is not None)
        if status is None:
            self.heading.set_key("arm.banner.simulation")
            self.account.show_phrase(Phrase("ui.arm.banner.simulation_hint"))
            objection = situation.objection_to_connecting
            object_to(self.connect_button, objection, self._appearance)
            self.connect_hint.show_phrase(objection or Phrase("ui.arm.connect_hint"))
            return
        self.heading.set_key("arm.connected", port=status.port)
        if not status.is_linked:
            self.account.show_phrase(Phrase("ui.arm.torque.silent"))
        elif situation.objection_to_anything:
            self.account.show_phrase(Phrase("ui.arm.busy"))
        else:
            self.account.show_phrase(Phrase(f"ui.arm.torque.{status.torque}"))
        for button in self.deeds.values():
            button.show_situation(situation)
