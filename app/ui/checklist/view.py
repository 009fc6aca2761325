"""The list of items, with its clicks and its dragging."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QPoint, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFocusEvent, QHideEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QFrame, QHeaderView, QTableView

from app.ui.checklist.rows import ItemModel, RowPainter
from app.ui.look.appearance import Appearance
from scheduler.checklist.item import Item

_EDGE = 24  # px from the top or the bottom, within which a drag scrolls
_SCROLL_STEP, _SCROLL_INTERVAL = 16, 30  # px, ms


class ItemView(QTableView):
    """A table of one column, because a QListView asks for every row whenever one comes or goes.

    It drags by itself, because Qt's drag and drop would run in a nested event loop.
    """

    current_changed = Signal()
    box_clicked = Signal()  # these three are about the current item
    run_clicked = Signal()
    opened = Signal()
    dropped = Signal(int)  # before this row

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setObjectName("items")
        self._appearance = appearance
        self.rows = ItemModel(appearance, self)
        self.row_painter = RowPainter(appearance, self.rows, self)
        self.setModel(self.rows)
        self.setItemDelegate(self.row_painter)
        self._look_like_a_list()
        self.selectionModel().currentChanged.connect(self.current_changed)

        self._grabbed_at: QPoint | None = None
        self._dragged_to: QPoint | None = None
        self._scroller = QTimer(self, interval=_SCROLL_INTERVAL)
        self._scroller.timeout.connect(self._scroll_at_the_edge)

    @property
    def items(self) -> Sequence[Item]:
        return self.rows.items

    @property
    def current(self) -> Item | None:
        index = self.currentIndex()
        return self.items[index.row()] if index.isValid() else None

    def show_items(self, items: Sequence[Item]) -> None:
        """The current item stays so. If it has gone, the one that took its place becomes current."""
        ids = [item.id for item in items]
        if ids == [item.id for item in self.items]:
            self.rows.items = items
            self.viewport().update()
        else:
            current, place = self.current, self.currentIndex().row()
            self.rows.beginResetModel()
            self.rows.items = items
            self.rows.endResetModel()
            if current is not None and current.id in ids:
                place = ids.index(current.id)
            else:
                self._end_drag()
            self.setCurrentIndex(self.rows.index(min(place, len(ids) - 1)))
            self.updateGeometries()
        self.current_changed.emit()

    def reveal(self, item_id: str) -> None:
        for place, item in enumerate(self.items):
            if item.id == item_id:
                self.setCurrentIndex(self.rows.index(place))
                self.scrollTo(self.currentIndex())

    def keyboardSearch(self, search: str) -> None:
        """Qt would go through every row for each key. The panel has a filter."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        ends: dict[int, int] = {Qt.Key.Key_Home: 0, Qt.Key.Key_End: len(self.items) - 1}
        before = self.currentIndex()
        if event.key() == Qt.Key.Key_Escape and self._dragged_to is not None:
            self._end_drag()
        elif event.key() in ends:
            self.setCurrentIndex(self.rows.index(ends[event.key()]))
        else:
            super().keyPressEvent(event)
        if self.currentIndex() != before:
            self.scrollTo(self.currentIndex())

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.current is None:
            self.setCurrentIndex(self.indexAt(QPoint(0, 0)))
        super().focusInEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self._end_drag()
        super().hideEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if (index := self.indexAt(point)).isValid():
            self.setCurrentIndex(index)
            self._grabbed_at = point if event.button() is Qt.MouseButton.LeftButton else None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        is_on_words = self.indexAt(point).isValid() and not (self._is_on_box(point) or self._is_on_run(point))
        if is_on_words and event.button() is Qt.MouseButton.LeftButton:
            self.opened.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if self._grabbed_at is None:
            is_on_button = self._is_on_box(point) or self._is_on_run(point)
            self.setCursor(Qt.CursorShape.PointingHandCursor if is_on_button else Qt.CursorShape.ArrowCursor)
        elif self._dragged_to is not None:
            self._dragged_to = point
            self.viewport().update()
        elif (point - self._grabbed_at).manhattanLength() >= QApplication.startDragDistance():
            self._dragged_to = point
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
            self._scroller.start()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point, was_grabbed, was_dragged = event.position().toPoint(), self._grabbed_at, self._dragged_to
        self._end_drag()
        if was_dragged is not None:
            self.dropped.emit(self._gap_at(point))
        elif was_grabbed is not None and self.indexAt(point) == self.currentIndex():
            if self._is_on_box(point):
                self.box_clicked.emit()
            elif self._is_on_run(point):
                self.run_clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._dragged_to is not None:
            y = self._gap_at(self._dragged_to) * self.row_painter.row_height - self.verticalOffset()
            line = QRectF(4, min(max(y - 1, 0), self.viewport().height() - 3), self.viewport().width() - 8, 3)
            with QPainter(self.viewport()) as painter:
                painter.fillRect(line, QColor(self._appearance.palette.accent))

    def _is_on_box(self, point: QPoint) -> bool:
        index = self.indexAt(point)
        return index.isValid() and self.row_painter.box_area(self.visualRect(index)).contains(point)

    def _is_on_run(self, point: QPoint) -> bool:
        if not (index := self.indexAt(point)).isValid():
            return False
        return self.row_painter.run_area(self.visualRect(index), self.rows.row_at(index)).contains(point)

    def _gap_at(self, point: QPoint) -> int:
        y = min(max(point.y(), 0), self.viewport().height()) + self.verticalOffset()
        return min(round(y / self.row_painter.row_height), len(self.items))

    def _scroll_at_the_edge(self) -> None:
        if self._dragged_to is not None:
            y, bar = self._dragged_to.y(), self.verticalScrollBar()
            direction = (y > self.viewport().height() - _EDGE) - (y < _EDGE)
            bar.setValue(bar.value() + direction * _SCROLL_STEP)

    def _end_drag(self) -> None:
        self._grabbed_at = self._dragged_to = None
        self._scroller.stop()
        self.unsetCursor()
        self.viewport().update()

    def _look_like_a_list(self) -> None:
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.row_painter.row_height)
        self.setCornerButtonEnabled(False)
        self.setShowGrid(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self.setAutoScroll(False)  # or a change made elsewhere would scroll back to the current item
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(_SCROLL_STEP)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
