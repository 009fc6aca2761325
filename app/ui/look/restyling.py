"""Changes a large window's theme a few widgets at a time.

QWidget.setStyleSheet restyles every descendant before it returns, which for the main window's thousands,
nearly all hidden, would stall the event loop.
"""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable
from functools import cache

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from app.ui.look.palette import DARK, LIGHT, Palette, style_sheet

_SLICE = 50  # widgets, which take about 10 ms
_REST_MS = 8
_SWITCHED = '[switched="true"]'
_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
_RULE = re.compile(r"([^{}]+)(\{.*?\})", re.DOTALL)
_WINDOW = re.compile(r"\w*#(window|floating)\b")  # at a selector's start, it means the window itself


class Restyler(QObject):
    """A window gets one sheet with the rules of both themes, and a property says which of them count."""

    def __init__(self, window: QWidget, palette: Palette) -> None:
        super().__init__(window)
        self._window, self._first = window, palette
        self._waiting: deque[QWidget] = deque()  # each with its descendants
        self._timer = QTimer(self, singleShot=True, interval=_REST_MS)
        self._timer.timeout.connect(self._restyle_some)
        other = DARK if palette is LIGHT else LIGHT
        window.setStyleSheet(style_sheet(palette) + _only_when_switched(style_sheet(other)))

    @property
    def is_done(self) -> bool:
        return not self._waiting

    def restyle(self, palette: Palette) -> None:
        """What is on show changes within a blink, and the rest in a second or two."""
        self._window.setProperty("switched", palette is not self._first)
        self._waiting = deque([self._window])
        self._timer.start()

    def _restyle_some(self) -> None:
        for _ in range(_SLICE):
            if self._waiting and isValid(widget := self._waiting.popleft()):
                _polish_again(widget)
                for child in _children_of(widget):
                    (self._waiting.appendleft if child.isVisible() else self._waiting.append)(child)
        if self._waiting:
            self._timer.start()


def _children_of(widget: QWidget) -> Iterable[QWidget]:
    return widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)


def _polish_again(widget: QWidget) -> None:
    style = widget.style()
    style.unpolish(widget)  # it forgets the widget's rules
    if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
        style.polish(widget)
    QWidget.update(widget)  # an item view's own takes an index


@cache
def _only_when_switched(sheet: str) -> str:
    """Every selector gains the same weight, so the rules keep their ranks, and each beats its twin."""
    rules = _RULE.findall(_COMMENT.sub("", sheet))
    return "".join(f"{', '.join(map(_switched, names.split(',')))} {body}\n" for names, body in rules)


def _switched(selector: str) -> str:
    selector = selector.strip()
    if window := _WINDOW.match(selector):
        return window[0] + _SWITCHED + selector[window.end() :]
    return f"*{_SWITCHED} {selector}"
