"""The field for Redis's password."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from app.ui.controls import Button, PhraseLabel, column, restyle, row
from app.ui.fields import TextField
from app.ui.look.appearance import Appearance
from robot.phrase import Phrase

PASSWORD = "connections.redis.password"


class PasswordField(QWidget):
    """It never shows the saved one, since reading that could ask for the keyring to be unlocked."""

    given = Signal(str)  # empty to forget it

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.field = TextField(appearance, PASSWORD, f"{PASSWORD}_empty")
        self.field.setEchoMode(QLineEdit.EchoMode.Password)
        self.field.editingFinished.connect(self._commit)
        self.forget = Button(appearance, f"{PASSWORD}_forget")
        self.forget.clicked.connect(lambda: self.given.emit(""))
        self.remark = PhraseLabel(appearance, "hint")
        self.setLayout(column(row(self.field, self.forget), self.remark, spacing=4))

    def tell(self, phrase: Phrase, *, is_problem: bool = False) -> None:
        self.remark.show_phrase(phrase)
        restyle(self.remark, "problem", is_problem)

    def hideEvent(self, event: QHideEvent) -> None:
        self._commit()

    def _commit(self) -> None:
        if password := self.field.text().strip():
            self.field.setText("")  # unlike clear(), it also empties the undo history
            self.given.emit(password)
