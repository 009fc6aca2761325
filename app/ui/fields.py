"""The fields of forms. Each takes its name for a screen reader from the words of its key."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QLocale, QObject, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QComboBox,
    QDoubleSpinBox,
    QFrame,
    QGridLayout,
    QLayout,
    QLineEdit,
    QScrollArea,
    QSizePolicy,
    QStyledItemDelegate,
    QWidget,
)

from app.ui.controls import Button, Label, framed, row
from app.ui.focus import OneOf
from app.ui.look.appearance import Appearance

_NUMBER_WIDTH = 56  # px
_LAYOUT_MS = 50  # nested layouts take several turns of the loop to settle


class Segments(QFrame):
    """A few choices side by side. The words for a value are under `key`, in the same table."""

    chosen = Signal(str)

    def __init__(self, appearance: Appearance, key: str, values: tuple[str, ...], current: str) -> None:
        super().__init__()
        self.setObjectName("segments")
        self.buttons = {value: Button(appearance, f"{key}.{value}", "segment") for value in values}
        self.setLayout(row(*self.buttons.values(), spacing=2, margins=(3, 3, 3, 3)))
        group = OneOf(self)
        for value, button in self.buttons.items():
            group.add(button)
            button.setChecked(value == current)
        group.buttonToggled.connect(self._announce)

    def _announce(self) -> None:
        self.chosen.emit(next(value for value, button in self.buttons.items() if button.isChecked()))


class TextField(QLineEdit):
    def __init__(self, appearance: Appearance, key: str, placeholder_key: str = "") -> None:
        super().__init__()
        self.setObjectName("field")
        self._appearance, self._key = appearance, key
        self.set_placeholder(placeholder_key)
        appearance.language_changed.connect(self._translate)

    def set_placeholder(self, key: str) -> None:
        self._placeholder_key = key
        self._translate()

    def _translate(self) -> None:
        self.setAccessibleName(self._appearance.text(self._key))
        self.setPlaceholderText(self._placeholder_key and self._appearance.text(self._placeholder_key))


class NumberField(QDoubleSpinBox):
    """`lowest_key` gives words to show in place of the lowest value."""

    def __init__(
        self,
        appearance: Appearance,
        key: str,
        limits: tuple[float, float],
        decimals: int,
        lowest_key: str = "",
    ) -> None:
        super().__init__()
        self.setObjectName("field")
        self._appearance, self._key, self._lowest_key = appearance, key, lowest_key
        self.setLocale(QLocale.c())
        self.setDecimals(decimals)
        self.setRange(*limits)
        self.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # Qt runs that one in a nested loop
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(_NUMBER_WIDTH)
        self._translate()
        appearance.language_changed.connect(self._translate)

    def sizeHint(self) -> QSize:
        return QSize(_NUMBER_WIDTH, super().sizeHint().height())  # Qt would make room for the longest value

    def textFromValue(self, value: float) -> str:
        return f"{round(value, self.decimals()) + 0.0:.12g}"  # adding zero turns -0 into 0

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a page must not change what passes under the pointer

    def _translate(self) -> None:
        self.setAccessibleName(self._appearance.text(self._key))
        self.setSpecialValueText(self._lowest_key and self._appearance.text(self._lowest_key))


class Choice(QComboBox):
    """`chosen` tells only of what the user chose."""

    chosen = Signal(str)

    def __init__(self, appearance: Appearance, key: str) -> None:
        super().__init__()
        self.setObjectName("field")
        self._appearance, self._key = appearance, key
        self.setItemDelegate(QStyledItemDelegate(self))  # the default one ignores the style sheet
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMaxVisibleItems(14)
        self.view().installEventFilter(self)
        self.activated.connect(lambda: self.chosen.emit(self.value))
        self._translate()
        appearance.language_changed.connect(self._translate)

    @property
    def value(self) -> str:
        return str(self.currentData() or "")

    def set_value(self, value: str) -> None:
        self.setCurrentIndex(self.findData(value))

    def offer(self, options: Sequence[tuple[str, str]]) -> None:
        """Values with their words. The current value stays if it is among them."""
        value = self.value
        self.clear()
        for each, words in options:
            self.addItem(words, each)
        self.setCurrentIndex(max(self.findData(value), 0))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Esc closes the list, and is not used up by that: it may also be the shortcut for Stop."""
        is_claim = event.type() == QEvent.Type.ShortcutOverride
        if is_claim and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            self.hidePopup()
            event.ignore()
            return True
        return super().eventFilter(watched, event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _translate(self) -> None:
        self.setAccessibleName(self._appearance.text(self._key))


def form(appearance: Appearance, rows: dict[str, QWidget | QLayout]) -> QGridLayout:
    """Fields, each to the right of the words for its key."""
    grid = QGridLayout()
    grid.setHorizontalSpacing(12)
    grid.setVerticalSpacing(8)
    grid.setColumnStretch(1, 1)
    for index, (key, field) in enumerate(rows.items()):
        grid.addWidget(Label(appearance, key, "muted"), index, 0)
        grid.addLayout(row(field), index, 1)
    return grid


def scrolling(content: QLayout) -> QScrollArea:
    """For a page that a small screen may not hold. It follows the keyboard's focus by itself."""
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(framed(content))
    return area


def reveal(widget: QWidget) -> None:
    """Scroll to a widget that has just been shown, once its page has grown to hold it."""
    area = widget.parentWidget()
    while area is not None and not isinstance(area, QScrollArea):
        area = area.parentWidget()
    if area is not None:
        QTimer.singleShot(_LAYOUT_MS, widget, partial(area.ensureWidgetVisible, widget))
