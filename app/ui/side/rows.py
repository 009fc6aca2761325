"""Lists whose rows are painted, not built of widgets, so that a trace of any length opens at once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFrame,
    QListView,
    QListWidget,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone

Index = QModelIndex | QPersistentModelIndex

_PAD_X, _PAD_Y = 8, 5  # px
_ICON, _ICON_ROOM = 18, 26
_INDENT = 20
_BAR, _BAR_ROOM = 4, 8
_WRAPPED = Qt.TextFlag.TextWordWrap.value
_MIDDLE = Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class Row:
    icon: str
    tone: Tone
    title: str  # one line, cut short if need be
    aside: str  # at the end of that line
    text: str  # wrapped below it
    span: tuple[float, float] | None = None  # a bar's start and length, as shares of the row's width
    depth: int = 0  # in a tree

    @property
    def spoken(self) -> str:
        """For a screen reader."""
        return f"{self.title}, {self.text} {self.aside}"


class RowList(QListWidget):
    """In a list to choose from, a row's title stands out. In a list to read, its text does."""

    def __init__(self, appearance: Appearance, *, is_choice: bool) -> None:
        super().__init__()
        self.setObjectName("rows")
        self.rows: Sequence[Row] = ()
        self.setItemDelegate(_RowPainter(appearance, self, is_choice))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(16)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setBatchSize(50)
        if not is_choice:
            self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)

    def show_rows(self, rows: Sequence[Row]) -> None:
        self.clear()
        self.rows = rows
        self.addItems([row.spoken for row in rows])

    def update_rows(self, rows: Sequence[Row]) -> None:
        """As `show_rows`, but a list of the same length keeps its selection and its scrolling."""
        if len(rows) != len(self.rows):
            self.show_rows(rows)
        elif rows != self.rows:
            self.rows = rows
            for index, row in enumerate(rows):
                self.item(index).setText(row.spoken)
            self.scheduleDelayedItemsLayout()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():  # text wraps anew, as when the scroll bar comes
            self.scheduleDelayedItemsLayout()


class _RowPainter(QStyledItemDelegate):
    def __init__(self, appearance: Appearance, view: RowList, is_choice: bool) -> None:
        super().__init__(view)
        self._appearance, self._view, self._is_choice = appearance, view, is_choice
        self._small = QFont(view.font())
        self._small.setPointSizeF(9.5)
        self._title_font = QFont(view.font() if is_choice else self._small)
        self._title_font.setBold(not is_choice)
        self._title_height = QFontMetrics(self._title_font).height()

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        row, width = self._view.rows[index.row()], self._view.viewport().width()
        room = QRect(0, 0, width - 2 * _PAD_X - _ICON_ROOM - row.depth * _INDENT, 0)
        text = QFontMetrics(self._small).boundingRect(room, _WRAPPED, row.text).height()
        return QSize(1, 2 * _PAD_Y + self._title_height + text + (_BAR_ROOM if row.span else 0))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, palette = self._view.rows[index.row()], self._appearance.palette
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_background(painter, option, row)
        area = option.rect.adjusted(_PAD_X + _ICON_ROOM + row.depth * _INDENT, _PAD_Y, -_PAD_X, -_PAD_Y)
        line = QRect(area.x(), area.y(), area.width(), self._title_height)
        icon = QRect(line.x() - _ICON_ROOM, line.y(), _ICON, line.height())
        self._appearance.icon(row.icon, row.tone).paint(painter, icon)

        painter.setFont(self._small)
        painter.setPen(QColor(palette.muted))
        painter.drawText(line, Qt.AlignmentFlag.AlignRight | _MIDDLE, row.aside)
        room = line.width() - painter.fontMetrics().horizontalAdvance(row.aside) - _PAD_X
        painter.setPen(QColor(palette.muted if self._is_choice else palette.text))
        painter.drawText(area.adjusted(0, line.height(), 0, 0), _WRAPPED, row.text)
        painter.setFont(self._title_font)
        painter.setPen(QColor(palette.color_of(Tone.TEXT if self._is_choice else row.tone)))
        title = painter.fontMetrics().elidedText(row.title, Qt.TextElideMode.ElideRight, room)
        painter.drawText(line, _MIDDLE, title)
        if row.span is not None:
            self._paint_bar(painter, QRectF(area.x(), area.bottom() - _BAR, area.width(), _BAR), row)
        painter.restore()

    def _paint_background(self, painter: QPainter, option: QStyleOptionViewItem, row: Row) -> None:
        palette = self._appearance.palette
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setBrush(QColor(palette.accent_soft))
        elif row.tone is Tone.DANGER and not self._is_choice:
            painter.setBrush(QColor(palette.danger_soft))
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QColor(palette.accent))
        painter.drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)

    def _paint_bar(self, painter: QPainter, track: QRectF, row: Row) -> None:
        assert row.span is not None
        start, length = (share * (track.width() - _BAR) for share in row.span)
        bar = QRectF(track.x() + start, track.y(), length + _BAR, _BAR)
        palette = self._appearance.palette
        painter.setPen(Qt.PenStyle.NoPen)
        for rect, color in ((track, palette.border), (bar, palette.color_of(row.tone))):
            painter.setBrush(QColor(color))
            painter.drawRoundedRect(rect, _BAR / 2, _BAR / 2)
