"""Choosing a file or a folder without holding up the event loop."""

from __future__ import annotations

from PySide6.QtCore import QDir, QFileInfo
from PySide6.QtWidgets import QFileDialog, QWidget

from app.ui.look.appearance import Appearance


class Chooser(QFileDialog):
    """Open it with show() and listen to fileSelected.

    It is Qt's own dialog, because the system's would swallow the Stop shortcuts. It is slow to build, so
    build it before the arm can move. With `AnyFile` it is for saving, and whoever listens must ask before
    replacing a file.
    """

    def __init__(self, appearance: Appearance, parent: QWidget, mode: QFileDialog.FileMode) -> None:
        super().__init__(parent, options=QFileDialog.Option.DontUseNativeDialog)
        self.setOption(QFileDialog.Option.ReadOnly)
        self.setOption(QFileDialog.Option.ShowDirsOnly, mode is QFileDialog.FileMode.Directory)
        if mode is QFileDialog.FileMode.AnyFile:
            self.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
            self.setOption(QFileDialog.Option.DontConfirmOverwrite)  # it would ask in a modal box
        self.setFileMode(mode)
        self.setDirectory(QDir.homePath())
        self.setModal(False)
        self._appearance = appearance
        self._translate()
        appearance.language_changed.connect(self._translate)

    def accept(self) -> None:
        """Pass a missing path on to be explained. Qt would do that in a modal box, which blocks Stop."""
        missing = [path for path in self.selectedFiles() if not QFileInfo(path).exists()]
        if missing:
            self.hide()
            self.fileSelected.emit(missing[0])
        else:
            super().accept()

    def _translate(self) -> None:
        """Qt's own Chinese lacks these two labels."""
        self.setLabelText(QFileDialog.DialogLabel.LookIn, self._appearance.text("chooser.look_in"))
        self.setLabelText(QFileDialog.DialogLabel.FileType, self._appearance.text("chooser.file_type"))
