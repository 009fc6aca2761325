"""The camera's page of the desk panel: its picture above, and what can be done about it below."""

from __future__ import annotations

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from app.ui.camera.choices import CameraChoices
from app.ui.camera.picture import Picture
from app.ui.camera.thing_form import ThingForm
from app.ui.controls import column, framed, rounded, row
from app.ui.fields import scrolling
from app.ui.look.appearance import Appearance

_SIDE_BY_SIDE = 690  # px that the two forms need
_FORMS_HEIGHT = 204  # px; fixed, so that the picture does not move under the pointer when a form opens
_FORMS_SHARE = 0.5  # of the height, at most


class CameraPage(QWidget):
    shown_changed = Signal()

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.is_shown = False  # and not minimised
        self.picture = Picture(appearance, "camera.picture")
        self.picture.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.wrist_picture = Picture(appearance, "camera.wrist_picture")
        self.wrist_seat = framed(rounded(appearance, self.wrist_picture))
        self.choices = CameraChoices(appearance)
        self.form = ThingForm(appearance)

        desk_seat = framed(rounded(appearance, self.picture))
        pictures = row(desk_seat, self.wrist_seat, spacing=6)
        for seat, share in ((desk_seat, 7), (self.wrist_seat, 3)):
            pictures.setStretchFactor(seat, share)
            if inner := seat.layout():
                inner.setContentsMargins(0, 0, 0, 0)
        self._forms = row(self.form, self.choices, spacing=20, margins=(8, 4, 8, 0))
        self._scroller = scrolling(self._forms)
        self.setLayout(column(pictures, self._scroller, spacing=6))
        self.wrist_seat.hide()
        self.picture.entered.connect(self._enter_form)

    def showEvent(self, event: QShowEvent) -> None:
        self.is_shown = True
        self.shown_changed.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        self.is_shown = False
        self.shown_changed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide = self.width() >= _SIDE_BY_SIDE
        directions = QBoxLayout.Direction
        self._forms.setDirection(directions.LeftToRight if is_wide else directions.TopToBottom)
        for form in (self.form, self.choices):
            self._forms.setStretchFactor(form, int(is_wide or form is self.choices))
        wanted = _FORMS_HEIGHT if is_wide else 2 * _FORMS_HEIGHT
        self._scroller.setFixedHeight(min(wanted, round(_FORMS_SHARE * self.height())))

    def _enter_form(self) -> None:
        self.form.names.setFocus()
        self._scroller.ensureWidgetVisible(self.form)
