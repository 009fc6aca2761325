"""The list of duties. Only the rows in view are ever put into words or painted."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import QAbstractListModel, QModelIndex, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFrame,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from app.core.duty_views import DutyView
from app.ui.controls import ENTER_KEYS, plain_tip, shortened
from app.ui.duties.parts import LONGEST_TEXT, badge_of, icon_of, summary_tone
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.side.rows import Index
from scheduler.conditions import Reason
from scheduler.duty import Standing, State

PAD_X, _PAD_Y = 8, 6  # px
_ICON = 18
_SHIELD = 15
_MIDDLE = Qt.AlignmentFlag.AlignVCenter
_TOP = QModelIndex()


def _is_live(view: DutyView) -> bool:
    return view.duty.state is State.ENABLED and not view.standing.progress.is_finished


class DutyModel(QAbstractListModel):
    def __init__(self, parent: QListView) -> None:
        super().__init__(parent)
        self.ids: list[str] = []
        self.shows_approvals = False  # in place of the next run
        self._standings: Sequence[Standing] = ()
        self._describe: Callable[[Standing], DutyView] | None = None
        self._views: dict[int, DutyView] = {}

    def show_standings(self, standings: Sequence[Standing], describe: Callable[[Standing], DutyView]) -> None:
        ids = [standing.duty.id for standing in standings]
        has_same_rows = ids == self.ids
        if not has_same_rows:
            self.beginResetModel()
        self.ids, self._standings, self._describe, self._views = ids, standings, describe, {}
        if not has_same_rows:
            self.endResetModel()

    def view(self, row: int) -> DutyView:
        if row not in self._views:
            assert self._describe is not None
            self._views[row] = self._describe(self._standings[row])
        return self._views[row]

    def last_line(self, view: DutyView) -> tuple[str, Tone]:
        if self.shows_approvals:
            return view.approval, Tone.SUCCESS if view.is_approved else Tone.WARNING
        summary = "" if view.summary == view.state else view.summary  # the badge already says so
        return view.duty.note or summary, summary_tone(view)

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.ids)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role not in (Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole):
            return None
        view = self.view(index.row())
        lines = (view.title, view.state, view.trigger, self.last_line(view)[0])
        text = "\n".join(shortened(line, LONGEST_TEXT) for line in lines)
        return plain_tip(text) if role == Qt.ItemDataRole.ToolTipRole else text


class DutyList(QListView):
    LEAD_ROOM = 26  # px before a row's words

    opened = Signal(str)  # a duty's id
    delete_wanted = Signal(str)

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setObjectName("rows")
        self._appearance = appearance
        self.duties = DutyModel(self)
        self.setModel(self.duties)
        self.setItemDelegate(_RowPainter(appearance, self))
        self.setUniformItemSizes(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMinimumHeight(40)
        self.setMouseTracking(True)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(16)
        self.clicked.connect(lambda index: self.opened.emit(self.duties.ids[index.row()]))
        self._translate()
        appearance.language_changed.connect(self._translate)

    @property
    def current_id(self) -> str | None:
        index = self.currentIndex()
        return self.duties.ids[index.row()] if index.isValid() else None

    def show_standings(self, standings: Sequence[Standing], describe: Callable[[Standing], DutyView]) -> None:
        """The keyboard's place stays on its duty or, if that is gone, on its row."""
        current_id, row = self.current_id, self.currentIndex().row()
        position = self.verticalScrollBar().value()
        self.duties.show_standings(standings, describe)
        ids = self.duties.ids
        if current_id is not None and ids and not self.currentIndex().isValid():
            row = ids.index(current_id) if current_id in ids else min(row, len(ids) - 1)
            self.setCurrentIndex(self.duties.index(row))
            self.verticalScrollBar().setValue(position)
        self.viewport().update()

    def paint_lead(self, painter: QPainter, room: QRect, view: DutyView) -> None:
        icon = self._appearance.icon(icon_of(view.duty), Tone.ACCENT if _is_live(view) else Tone.MUTED)
        icon.paint(painter, QRect(room.x(), room.y(), _ICON, room.height()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.current_id is not None and event.key() in (*ENTER_KEYS, Qt.Key.Key_Space):
            self.opened.emit(self.current_id)
        elif self.current_id is not None and event.key() == Qt.Key.Key_Delete:
            self.delete_wanted.emit(self.current_id)
        else:
            super().keyPressEvent(event)

    def _translate(self) -> None:
        self.setAccessibleName(self._appearance.text("duties.list"))


class _RowPainter(QStyledItemDelegate):
    """Three lines: what the duty does, when, and how it stands."""

    def __init__(self, appearance: Appearance, view: DutyList) -> None:
        super().__init__(view)
        self._appearance, self._list, self._model = appearance, view, view.duties
        self._font, self._small = view.font(), QFont(view.font())
        self._small.setPointSizeF(9.5)
        self._title_height = QFontMetrics(self._font).height()
        self._line_height = QFontMetrics(self._small).height()

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, 2 * _PAD_Y + self._title_height + 2 * self._line_height)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view = self._model.view(index.row())
        is_live, lead = _is_live(view), self._list.LEAD_ROOM
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_background(painter, option)
        line = option.rect.adjusted(PAD_X + lead, _PAD_Y, -PAD_X, 0)
        line.setHeight(self._title_height)
        self._list.paint_lead(painter, QRect(line.x() - lead, line.y(), lead, line.height()), view)

        painter.setFont(self._small)
        below = QRect(line.x(), line.bottom() + 1, line.width(), self._line_height)
        self._write(painter, below, view.trigger, Tone.TEXT if is_live else Tone.MUTED)
        self._write(painter, below.translated(0, self._line_height), *self._model.last_line(view))
        if not is_live or view.standing.why.reason is Reason.RUNNING:
            word, tone = badge_of(view, self._appearance)
            width = painter.fontMetrics().horizontalAdvance(word) + 1
            self._write(painter, line.adjusted(line.width() - width, 0, 0, 0), word, tone)
            line.adjust(0, 0, -width - PAD_X, 0)
        if view.is_approved:
            shield = self._appearance.icon("shield", Tone.SUCCESS, _SHIELD)
            shield.paint(painter, line.adjusted(line.width() - _SHIELD, 0, 0, 0))
            line.adjust(0, 0, -_SHIELD - PAD_X, 0)
        painter.setFont(self._font)
        self._write(painter, line, view.title, Tone.TEXT)
        painter.restore()

    def _write(self, painter: QPainter, line: QRect, text: str, tone: Tone) -> None:
        text = " ".join(text[:LONGEST_TEXT].split())
        painter.setPen(QColor(self._appearance.palette.color_of(tone)))
        elided = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, line.width())
        painter.drawText(line, _MIDDLE, elided)

    def _paint_background(self, painter: QPainter, option: QStyleOptionViewItem) -> None:
        palette = self._appearance.palette
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if option.state & QStyle.StateFlag.State_MouseOver:
            painter.setBrush(QColor(palette.inset))
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QColor(palette.accent))
        painter.drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
