"""Which cameras are used, and whether the arm goes by them."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QLayout, QWidget

from app.cameras.identity import SIMULATED, VIDEO, WEBCAM, title_of
from app.ui.controls import STRETCH, Button, IconButton, PhraseLabel, Switch, column, restyle, row
from app.ui.dialogs.chooser import Chooser
from app.ui.fields import Choice, form
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from robot.phrase import Phrase

_VIDEO_FILES = "*.mp4 *.m4v *.mov *.mkv *.webm *.avi *.mpg *.wmv"


class CameraChoices(QWidget):
    chosen = Signal(str, str)  # "desk" or "wrist", and an identity

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self._in_use = {"desk": SIMULATED, "wrist": ""}
        self._webcams: Sequence[str] | None = None  # not yet listed
        self._video_role = "desk"

        self.lists = {role: Choice(appearance, f"camera.{role}") for role in self._in_use}
        self.swap_button = IconButton(appearance, "camera.swap", "swap", "square")
        self.chooser = Chooser(appearance, self, QFileDialog.FileMode.ExistingFile)
        self.problem = PhraseLabel(appearance, "problem")
        self.calibration = PhraseLabel(appearance, "smallPrint")
        self.calibrate_button = Button(appearance, "camera.calibrate", "compact")
        self.by_camera = Switch(appearance, "camera.by_camera", "camera.by_camera_hint")
        self.objection = PhraseLabel(appearance, "hint")
        lists: dict[str, QWidget | QLayout] = {
            "camera.desk": self.lists["desk"],
            "camera.wrist": row(self.lists["wrist"], self.swap_button, spacing=6),
        }
        calibration = row(self.calibration, self.calibrate_button)
        self.setLayout(
            column(
                form(appearance, lists), self.problem, calibration, self.by_camera, self.objection, STRETCH
            )
        )
        for role, choice in self.lists.items():
            choice.chosen.connect(lambda identity, role=role: self._choose(role, identity))
        self.chooser.fileSelected.connect(lambda path: self.chosen.emit(self._video_role, VIDEO + path))
        self._fill()
        appearance.language_changed.connect(self._fill)

    def show_cameras(self, desk: str, wrist: str) -> None:
        if self._in_use != (in_use := {"desk": desk, "wrist": wrist}):
            self._in_use = in_use
            self._fill()

    def show_webcams(self, webcams: Sequence[str]) -> None:
        if webcams != self._webcams:
            self._webcams = webcams
            self._fill()

    def show_calibration(self, summary: Phrase, *, is_trusted: bool) -> None:
        self.calibration.show_phrase(summary)
        restyle(self.calibration, "tone", Tone.TEXT if is_trusted else Tone.WARNING)

    def show_perception(self, by_camera: bool, objection: Phrase | None) -> None:
        """It can always be turned off."""
        self.by_camera.setChecked(by_camera)
        self.by_camera.setEnabled(by_camera or objection is None)
        self.objection.show_phrase(None if by_camera else objection)

    def _choose(self, role: str, identity: str) -> None:
        if identity == VIDEO:
            self._video_role = role
            self.lists[role].set_value(self._in_use[role])
            self.chooser.show()
        else:
            self.chosen.emit(role, identity)

    def _fill(self) -> None:
        text = self._appearance.text
        known = dict.fromkeys(filter(None, (SIMULATED, *(self._webcams or ()), *self._in_use.values())))
        options = [(identity, self._name(identity, list(known))) for identity in known]
        options.append((VIDEO, text("camera.choose_video")))
        for role, choice in self.lists.items():
            choice.offer([("", text("camera.none")), *options] if role == "wrist" else options)
            choice.set_value(self._in_use[role])
        self.swap_button.setEnabled(self._in_use["wrist"] not in ("", self._in_use["desk"]))
        self.chooser.setWindowTitle(text("camera.choose_title"))
        self.chooser.setNameFilters(
            [f"{text('camera.videos')} ({_VIDEO_FILES})", f"{text('camera.all_files')} (*)"]
        )

    def _name(self, identity: str, known: Sequence[str]) -> str:
        """Namesakes are numbered in an order that does not depend on which was plugged in first."""
        if identity == SIMULATED:
            return self._appearance.text("camera.simulated")
        title = title_of(identity)
        name, namesakes = str(title.values["name"]), sorted(each for each in known if title_of(each) == title)
        if len(namesakes) > 1:
            name += f" #{namesakes.index(identity) + 1}"
        is_unplugged = (
            identity.startswith(WEBCAM) and self._webcams is not None and identity not in self._webcams
        )
        return self._appearance.text("camera.unplugged", name=name) if is_unplugged else name
