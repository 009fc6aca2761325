"""Choosing a file or a folder without holding up the event loop."""

from __future__ import annotations

from PySide6.QtCore import QDir
from PySide6.QtWidgets import QFileDialog, QWidget


def make_chooser(parent: QWidget, mode: QFileDialog.FileMode) -> QFileDialog:
    """Open it with show() and listen to fileSelected.

    It is Qt's own dialog, because the system's would swallow the Stop shortcuts. It is slow to build, so
    build it before the arm can move.
    """
    chooser = QFileDialog(parent, options=QFileDialog.Option.DontUseNativeDialog)
    chooser.setOption(QFileDialog.Option.ReadOnly)
    chooser.setOption(QFileDialog.Option.ShowDirsOnly, mode is QFileDialog.FileMode.Directory)
    chooser.setFileMode(mode)
    chooser.setDirectory(QDir.homePath())
    chooser.setModal(False)
    return chooser
