"""Where the Tab key goes. Left to itself, Qt follows the order in which widgets joined their window."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QAbstractButton, QButtonGroup, QDialog, QLayout, QScrollArea, QWidget


class OneOf(QButtonGroup):
    """Buttons of which one is chosen. Tab stops on that one, and the arrow keys choose another."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.buttonToggled.connect(self._offer_focus)

    def add(self, button: QAbstractButton, number: int = -1) -> None:
        button.setCheckable(True)
        self.addButton(button, number)
        self._offer_focus()

    def _offer_focus(self) -> None:
        chosen = self.checkedButton() or self.buttons()[0]
        for button in self.buttons():
            is_stop = button is chosen
            button.setFocusPolicy(Qt.FocusPolicy.StrongFocus if is_stop else Qt.FocusPolicy.ClickFocus)


class PagedDialog(QDialog):
    """Its pages are built late, and change, so the order is worked out at each press of Tab."""

    def focusNextPrevChild(self, forward: bool) -> bool:
        tab_as_laid_out(self)
        return super().focusNextPrevChild(forward)


def tab_as_laid_out(container: QWidget) -> None:
    for before, after in pairwise(_stops(container.layout())):
        QWidget.setTabOrder(before, after)


def _stops(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        for index in range(part.count()):
            if (item := part.itemAt(index)) is not None:
                yield from _stops(item.widget() or item.layout())
    elif part is not None and not part.isHidden():
        if part.focusPolicy() != Qt.FocusPolicy.NoFocus:
            yield part
        yield from _stops(part.widget() if isinstance(part, QScrollArea) else part.layout())
