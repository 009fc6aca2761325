"""The calibration wizard. It is not modal, so that Stop stays within reach."""

from __future__ import annotations

from PySide6.QtWidgets import QDialog, QWidget

from app.core.companion import Companion
from app.ui.controls import PhraseLabel, column
from app.ui.look.appearance import Appearance


class CalibrationDialog(QDialog):
    """For whichever camera `companion.calibration` has. Make one, and call `begin` at each click."""

    def __init__(self, appearance: Appearance, companion: Companion, parent: QWidget) -> None:
        super().__init__(parent)
        self._keeper, self._summary = companion.calibration, PhraseLabel(appearance)
        self.setLayout(column(self._summary))

    def begin(self) -> None:
        self._summary.show_phrase(self._keeper.summary)
        self.show()
