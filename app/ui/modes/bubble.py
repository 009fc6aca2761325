"""A speech bubble by the ball. It never takes the focus."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QEnterEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QTextBlock,
    QTextDocument,
)
from PySide6.QtWidgets import QBoxLayout, QWidget

from app.ui.chat.markdown import draft_html
from app.ui.controls import (
    STRETCH,
    IconButton,
    Label,
    PlainButton,
    PlainLabel,
    column,
    discard,
    row,
    shortened,
    without_mnemonics,
)
from app.ui.look.appearance import Appearance
from app.ui.modes import desktop, geometry
from app.ui.modes.geometry import Placement
from app.ui.modes.surface import Surface, region_of

MOST_TEXTS = 3  # older ones are only counted
_MOST_CHOICES = 6
_LONGEST_TEXT = 240  # characters
_MOST_LINES = 6
_NARROWEST, _WIDEST = 150, 340  # px
_TAIL = 9
_CORNER = 14
_PADDING = (14, _TAIL + 10, 8, _TAIL + 10)
_AROUND_THE_TEXT = 60  # px of padding and button
_SHORTEST_STAY_MS = 6000
_STAY_PER_CHARACTER_MS = 60


def plain_text(markdown: str) -> str:
    """The beginning of a reply, without its markup."""
    document = QTextDocument()
    document.setHtml(draft_html(markdown[: 4 * _LONGEST_TEXT]))
    lines, block = [], document.begin()
    while block.isValid():
        lines += (_list_mark(block) + block.text()).splitlines()
        block = block.next()
    return "\n".join(line for line in lines if line.strip())


def _list_mark(block: QTextBlock) -> str:
    if (items := block.textList()) is None:
        return ""
    number = items.itemText(block).strip(". ")
    return f"{number}. " if number else "• "


def _excerpt(text: str) -> str:
    lines = text.splitlines()
    return shortened("\n".join(lines[:_MOST_LINES]) + ("…" if lines[_MOST_LINES:] else ""), _LONGEST_TEXT)


class Bubble(Surface):
    """What arrives while it is up joins it. It stays while it is pointed at, or offers choices."""

    clicked = Signal()
    dismissed = Signal()
    chosen = Signal(str)

    def __init__(self, appearance: Appearance, parent: QWidget, anchor: Placement) -> None:
        super().__init__(appearance, Qt.WindowType.ToolTip | Qt.WindowType.WindowDoesNotAcceptFocus, parent)
        self.texts: list[str] = []
        self.choices: list[PlainButton] = []
        self._left_out = 0
        self._anchor, self._has_tail = anchor, True
        self._shape = QPainterPath()
        self.expiry = QTimer(self, singleShot=True)
        self.expiry.timeout.connect(self.clear)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)

        self.earlier = Label(appearance, "modes.open_chat", "hint")
        self._labels = [PlainLabel(wrap=True) for _ in range(MOST_TEXTS)]
        self._choice_list = column(spacing=6)
        self._choice_list.setAlignment(Qt.AlignmentFlag.AlignLeft)
        self.dismiss_button = IconButton(appearance, "notice.dismiss", "close", "small")
        self.dismiss_button.clicked.connect(self.clear)
        self.dismiss_button.clicked.connect(self.dismissed)
        words = column(self.earlier, *self._labels, self._choice_list, margins=(0, 2, 0, 2))
        self._layout = row(words, column(self.dismiss_button, STRETCH, spacing=0), margins=_PADDING)
        self._layout.setSizeConstraint(self._layout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._layout)

    def say(self, text: str, choices: Sequence[str] = ()) -> None:
        """`text` is plain. Without choices of its own, it leaves those of an open question in place."""
        text = _excerpt(text)
        texts = [*(each for each in self.texts if not text.startswith(each)), text]
        self._left_out += len(texts[:-MOST_TEXTS])
        self.texts = texts[-MOST_TEXTS:]
        if choices:
            self._offer(choices)
        for index, label in enumerate(self._labels):
            label.setText(self.texts[index] if index < len(self.texts) else "")
            label.setVisible(index < len(self.texts))
        self.earlier.set_key("modes.earlier", count=self._left_out)
        self.earlier.setVisible(self._left_out > 0)
        self.setAccessibleName(text)
        self.setAccessibleDescription(self._appearance.text("modes.open_chat"))
        self.is_translucent = desktop.has_compositor()
        self._place()
        self.show()
        self.raise_()
        self._count_down()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    def clear(self) -> None:
        self.texts, self._left_out = [], 0
        self._offer(())
        self.expiry.stop()
        self.hide()

    def follow(self, anchor: Placement, *, has_tail: bool = True) -> None:
        self._anchor, self._has_tail = anchor, has_tail
        if self.isVisible():
            self._place()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._paint_card(painter, self._shape, self._appearance.palette.surface)

    def enterEvent(self, event: QEnterEvent) -> None:
        self.expiry.stop()

    def leaveEvent(self, event: QEvent) -> None:
        if self.isVisible() and not self.choices:
            self.expiry.start(_SHORTEST_STAY_MS // 2)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.rect().contains(event.position().toPoint()):
            self.clicked.emit()

    def _count_down(self) -> None:
        if self.choices or self.underMouse():
            self.expiry.stop()
        else:
            self.expiry.start(_SHORTEST_STAY_MS + _STAY_PER_CHARACTER_MS * sum(map(len, self.texts)))

    def _offer(self, choices: Sequence[str]) -> None:
        for button in self.choices:
            self._choice_list.removeWidget(button)
            discard(button)
        self.choices = [self._choice_button(choice) for choice in choices[:_MOST_CHOICES]]
        self._choice_list.setDirection(QBoxLayout.Direction.LeftToRight)
        if self._choice_list.sizeHint().width() > _WIDEST - _AROUND_THE_TEXT:
            self._choice_list.setDirection(QBoxLayout.Direction.TopToBottom)

    def _choice_button(self, choice: str) -> PlainButton:
        button = PlainButton("choice")
        room = _WIDEST - 2 * _AROUND_THE_TEXT + 20
        button.setText(
            without_mnemonics(self.fontMetrics().elidedText(choice, Qt.TextElideMode.ElideRight, room))
        )
        button.clicked.connect(lambda: self.chosen.emit(choice))
        self._choice_list.addWidget(button, alignment=Qt.AlignmentFlag.AlignLeft)
        button.show()
        return button

    def _place(self) -> None:
        self.ensurePolished()
        widths = [self.fontMetrics().size(0, text).width() for text in self.texts]
        widths.append(self._choice_list.sizeHint().width())
        if not self.earlier.isHidden():
            widths.append(self.earlier.sizeHint().width())
        width = min(max(max(widths) + _AROUND_THE_TEXT, _NARROWEST), _WIDEST)
        self._layout.invalidate()
        self._layout.activate()  # while it is hidden, inner layouts keep the heights of earlier texts
        size = QSize(width, self._layout.totalHeightForWidth(width))
        rect = geometry.next_to(size, self._anchor, desktop.screens())
        self.setGeometry(rect)

        self._shape = QPainterPath()
        card = QRectF(0.5, _TAIL + 0.5, width - 1, size.height() - 2 * _TAIL - 1)
        self._shape.addRoundedRect(card, _CORNER, _CORNER)
        ball = self._anchor.ball.translated(-rect.topLeft())
        is_above, is_below = ball.top() == size.height(), ball.bottom() == -1
        if self._has_tail and (is_above or is_below):
            self._shape = self._shape.united(_tail(card, ball.center().x(), points_down=is_above))
        if self.is_translucent:
            self.clearMask()
        else:
            self.setMask(region_of(self._shape))
        self.update()


def _tail(card: QRectF, x: float, *, points_down: bool) -> QPainterPath:
    x = min(max(x, card.left() + _CORNER + _TAIL), card.right() - _CORNER - _TAIL)
    base, length = (card.bottom() - 1, _TAIL) if points_down else (card.top() + 1, -_TAIL)
    tail = QPainterPath()
    tail.addPolygon([QPointF(x - _TAIL, base), QPointF(x, base + length), QPointF(x + _TAIL, base)])
    tail.closeSubpath()
    return tail
