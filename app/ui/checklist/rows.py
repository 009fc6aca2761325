"""The checklist's rows. They are painted, and worded only when painted, so their number costs nothing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from app.ui.controls import plain_tip, shortened
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.side.rows import Index
from scheduler.checklist.item import Item, ItemStatus

_PAD_X, _PAD_Y, _GAP = 8, 6, 4  # px
_BOX, _BOX_ROOM = 22, 38
_SMALL_ICON, _FACT_GAP = 13, 10
_RUN_HEIGHT = 26
_LONGEST_LINE = 300  # characters; more would not fit the widest panel
_LONGEST_TIP = 1500
_MIDDLE = Qt.AlignmentFlag.AlignVCenter
_NO_PARENT = QModelIndex()


@dataclass(frozen=True)
class Fact:
    """One part of a row's second line."""

    words: str
    icon: str = ""
    tone: Tone = Tone.MUTED
    is_icon_enough: bool = False  # the words are then only for the tooltip and for a screen reader


@dataclass(frozen=True)
class ItemRow:
    item: Item
    facts: tuple[Fact, ...] = ()
    run_label: str = ""  # empty if the arm cannot do it
    is_running: bool = False


class ItemModel(QAbstractListModel):
    def __init__(self, appearance: Appearance, parent: QWidget) -> None:
        super().__init__(parent)
        self._appearance = appearance
        self.items: Sequence[Item] = ()
        self.describe: Callable[[Item], ItemRow] = ItemRow

    def row_at(self, index: Index) -> ItemRow:
        return self.describe(self.items[index.row()])

    def rowCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.items)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole):
            return None
        row, text = self.row_at(index), self._appearance.text
        lines = [row.item.content, text(f"checklist.status.{row.item.status}")]
        lines += [fact.words for fact in row.facts] + ([text("checklist.arm_job")] if row.run_label else [])
        words = shortened("\n".join(lines), _LONGEST_TIP)
        return plain_tip(words) if role == Qt.ItemDataRole.ToolTipRole else words


class RowPainter(QStyledItemDelegate):
    def __init__(self, appearance: Appearance, model: ItemModel, view: QWidget) -> None:
        super().__init__(view)
        self._appearance, self._model = appearance, model
        self._font, self._small = QFont(view.font()), QFont(view.font())
        self._small.setPointSizeF(9)
        self._title_height = QFontMetrics(self._font).height()
        self.row_height = 2 * _PAD_Y + self._title_height + QFontMetrics(self._small).height() + 2

    def box_area(self, cell: QRect) -> QRect:
        """Where a click ticks the item."""
        return QRect(cell.x(), cell.y(), _BOX_ROOM, cell.height())

    def run_area(self, cell: QRect, row: ItemRow) -> QRect:
        """Empty if the row has no Run button."""
        if not row.run_label:
            return QRect()
        width = QFontMetrics(self._small).horizontalAdvance(row.run_label) + _SMALL_ICON + _GAP + 2 * _PAD_X
        top = cell.y() + (cell.height() - _RUN_HEIGHT) // 2
        return QRect(cell.right() - _PAD_X - width, top, width, _RUN_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, cell = self._model.row_at(index), option.rect
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_background(painter, option)
        tone = Tone.ACCENT if row.item.status is ItemStatus.DONE else Tone.MUTED
        box = QRect(cell.x() + _PAD_X, cell.y() + (cell.height() - _BOX) // 2, _BOX, _BOX)
        self._appearance.icon(f"item-{row.item.status}", tone, _BOX).paint(painter, box)

        words = cell.adjusted(_BOX_ROOM, _PAD_Y, -_PAD_X, -_PAD_Y)
        if row.run_label:
            button = self.run_area(cell, row)
            self._paint_run(painter, button, row)
            words.setRight(button.left() - _PAD_X)
        self._paint_title(painter, QRect(words.x(), words.y(), words.width(), self._title_height), row.item)
        self._paint_facts(painter, words.adjusted(0, self._title_height + 1, 0, 0), row.facts)
        painter.restore()

    def _paint_background(self, painter: QPainter, option: QStyleOptionViewItem) -> None:
        palette = self._appearance.palette
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setBrush(QColor(palette.accent_soft))
        elif option.state & QStyle.StateFlag.State_MouseOver:
            painter.setBrush(QColor(palette.inset))
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QColor(palette.accent))
        painter.drawRoundedRect(QRectF(option.rect).adjusted(0.5, 1.5, -0.5, -0.5), 8, 8)

    def _paint_title(self, painter: QPainter, line: QRect, item: Item) -> None:
        font = QFont(self._font)
        font.setStrikeOut(item.status is ItemStatus.DONE)
        painter.setFont(font)
        self._write(
            painter, line, item.content, Tone.TEXT if item.status is ItemStatus.PENDING else Tone.MUTED
        )

    def _paint_facts(self, painter: QPainter, line: QRect, facts: Sequence[Fact]) -> None:
        painter.setFont(self._small)
        for fact in facts:
            if line.width() < 2 * _SMALL_ICON:
                break
            if fact.icon:
                self._paint_small_icon(painter, line, fact.icon, fact.tone)
                line.setLeft(line.left() + _SMALL_ICON + _GAP)
            if not fact.is_icon_enough:
                line.setLeft(line.left() + self._write(painter, line, fact.words, fact.tone) + _FACT_GAP)

    def _paint_run(self, painter: QPainter, button: QRect, row: ItemRow) -> None:
        palette = self._appearance.palette
        tone = Tone.MUTED if row.is_running else Tone.ACCENT
        painter.setPen(QColor(palette.outline if row.is_running else palette.accent))
        painter.setBrush(QColor(palette.surface))
        painter.drawRoundedRect(
            QRectF(button).adjusted(0.5, 0.5, -0.5, -0.5), _RUN_HEIGHT / 2, _RUN_HEIGHT / 2
        )
        inside = button.adjusted(_PAD_X, 0, 0, 0)
        self._paint_small_icon(painter, inside, "arm" if row.is_running else "play", tone)
        painter.setFont(self._small)
        self._write(painter, inside.adjusted(_SMALL_ICON + _GAP - 1, 0, 0, 0), row.run_label, tone)

    def _paint_small_icon(self, painter: QPainter, line: QRect, name: str, tone: Tone) -> None:
        place = QRect(line.x(), line.y(), _SMALL_ICON, line.height())
        self._appearance.icon(name, tone, _SMALL_ICON).paint(painter, place)

    def _write(self, painter: QPainter, line: QRect, text: str, tone: Tone) -> int:
        """As much as fits. Returns the width that it took."""
        metrics = painter.fontMetrics()
        text = " ".join(text[:_LONGEST_LINE].split())
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, line.width())
        painter.setPen(QColor(self._appearance.palette.color_of(tone)))
        painter.drawText(line, _MIDDLE, text)
        return metrics.horizontalAdvance(text)
