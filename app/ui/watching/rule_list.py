"""The list of rules: the duties' list, with a switch before each."""

from __future__ import annotations

from functools import cache

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtSvg import QSvgRenderer

from app.core.duty_views import DutyView
from app.ui.duties.listing import PAD_X, DutyList
from app.ui.look import icons
from scheduler.duty import State

_SWITCH_WIDTH, _SWITCH_HEIGHT = 32, 18  # px


@cache
def _drawing(name: str) -> QSvgRenderer:
    """As the style sheet shows it. An icon would be square."""
    return QSvgRenderer(str(icons.FOLDER / f"{name}.svg"))


class RuleList(DutyList):
    """Space flips the switch."""

    LEAD_ROOM = _SWITCH_WIDTH + PAD_X

    toggled = Signal(str)  # a rule's id

    def paint_lead(self, painter: QPainter, room: QRect, view: DutyView) -> None:
        name = "switch-on" if view.duty.state is State.ENABLED else "switch-off"
        top = room.center().y() - _SWITCH_HEIGHT // 2 + 1
        _drawing(name).render(painter, QRect(room.x(), top, _SWITCH_WIDTH, _SWITCH_HEIGHT))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        index, is_left = self.indexAt(event.position().toPoint()), event.button() == Qt.MouseButton.LeftButton
        if is_left and index.isValid() and event.position().x() < PAD_X + self.LEAD_ROOM:
            self.toggled.emit(self.duties.ids[index.row()])
        else:
            super().mouseReleaseEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.current_id is not None and event.key() == Qt.Key.Key_Space:
            self.toggled.emit(self.current_id)
        else:
            super().keyPressEvent(event)

    def _translate(self) -> None:
        self.setAccessibleName(self._appearance.text("watching.rules"))
        self.setAccessibleDescription(self._appearance.text("watching.rules_keys"))
