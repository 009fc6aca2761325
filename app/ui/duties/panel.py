from PySide6.QtWidgets import QWidget

from app.ui.look.appearance import Appearance


class DutiesPanel(QWidget):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
