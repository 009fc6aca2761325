"""What the owner says about a checkpoint to register it."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QLayout, QWidget

from app.core.policies.registration import SECONDS, SECONDS_LIMITS, Registration, read_cameras
from app.ui.controls import STRETCH, Button, Label, PhraseLabel, Switch, column, row
from app.ui.dialogs.chooser import Chooser
from app.ui.fields import Choice, NumberField, TextField, form
from app.ui.look.appearance import Appearance
from robot.arm.hardware.units import Unit
from robot.phrase import Phrase
from robot.policies.fit import FPS_LIMITS


class PolicyForm(QWidget):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self.name = TextField(appearance, "policies.name")
        self.checkpoint = TextField(appearance, "policies.checkpoint", "policies.checkpoint_hint")
        self.chooser = Chooser(appearance, self, QFileDialog.FileMode.Directory)
        self.browse_button = Button(appearance, "policies.browse")
        self.python = TextField(appearance, "policies.python", "policies.python_hint")
        self.task = TextField(appearance, "policies.task", "policies.task_hint")
        self.units = Choice(appearance, "policies.units")
        self.fps = NumberField(appearance, "policies.fps", (0, FPS_LIMITS[1]), 0, "policies.found_out")
        self.cameras = TextField(appearance, "policies.cameras", "policies.cameras_hint")
        self.seconds = NumberField(appearance, "policies.seconds", SECONDS_LIMITS, 0)
        self.seconds.setValue(SECONDS)
        self.online = Switch(appearance, "policies.online", "policies.online_hint")
        self.trust = Switch(appearance, "policies.trust", "policies.trust_hint")
        self.add_button = Button(appearance, "policies.add", "primary")
        needed = Label(appearance, "policies.needed", "hint", wrap=True)
        warning = PhraseLabel(appearance, "hint")
        names = ("name", "checkpoint", "python", "task", "units", "fps", "cameras", "seconds")
        fields: dict[str, QWidget | QLayout] = {f"policies.{name}": getattr(self, name) for name in names}
        fields["policies.checkpoint"] = row(self.checkpoint, self.browse_button)
        self.setLayout(
            column(
                column(Label(appearance, "policies.new", "strong"), needed, spacing=2),
                form(appearance, fields),
                *(self.online, warning, row(self.trust, STRETCH, self.add_button)),
                spacing=10,
            )
        )
        warning.show_phrase(Phrase("policies.trust"))
        self.browse_button.clicked.connect(self.chooser.show)
        self.chooser.fileSelected.connect(self.checkpoint.setText)
        self.checkpoint.textChanged.connect(lambda: self.trust.setChecked(False))  # it was given to another
        for changed in (self.name.textChanged, self.python.textChanged, self.trust.toggled):
            changed.connect(self._offer_to_add)
        self._offer_to_add()
        self._translate()
        appearance.language_changed.connect(self._translate)

    def wish(self) -> Registration:
        """Raises PolicyError."""
        return Registration(
            self.name.text(),
            Path(self.checkpoint.text().strip()),
            Path(self.python.text().strip()),
            self.task.text().strip(),
            Unit(self.units.value) if self.units.value else None,
            self.fps.value() or None,
            read_cameras(self.cameras.text().replace(",", " ").split()),
            self.seconds.value(),
            self.online.isChecked(),
        )

    def clear(self) -> None:
        """The Python stays, as the next checkpoint is likely to share it."""
        for field in (self.name, self.checkpoint, self.task, self.cameras):
            field.clear()
        self.units.set_value("")
        self.fps.setValue(0)
        self.online.setChecked(False)

    def _offer_to_add(self) -> None:
        is_filled_in = all(field.text().strip() for field in (self.name, self.checkpoint, self.python))
        self.add_button.setEnabled(is_filled_in and self.trust.isChecked())

    def _translate(self) -> None:
        text = self._appearance.text
        self.chooser.setWindowTitle(text("policies.checkpoint"))
        self.units.offer(
            [("", text("policies.found_out")), *((unit.value, text(f"policies.{unit}")) for unit in Unit)]
        )
