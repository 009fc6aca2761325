"""Where the floating window and its bubble go. `screens` are the usable areas of the monitors, in px."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPoint, QRect, QSize

from scheduler.conditions import WindowMode

BALL = QSize(100, 100)
WIDTH = 420  # of the compact and the full mode
TALLEST = 640
_SHORTEST = 420  # with less room than this for the chat, the ball makes way
_FIRST_MARGIN = 24


@dataclass(frozen=True)
class Placement:
    """The ball is in a corner of the frame."""

    frame: QRect
    ball: QRect

    @property
    def is_ball_left(self) -> bool:
        return self.ball.left() == self.frame.left()

    @property
    def is_ball_on_top(self) -> bool:
        return self.ball.top() == self.frame.top()

    @property
    def strip(self) -> QRect:
        """The part of the frame that is beside the ball."""
        left = self.ball.right() + 1 if self.is_ball_left else self.frame.left()
        return QRect(left, self.ball.top(), self.frame.width() - BALL.width(), BALL.height())

    @property
    def body(self) -> QRect:
        """The part of the frame that is below or above the ball."""
        top = self.ball.bottom() + 1 if self.is_ball_on_top else self.frame.top()
        return QRect(self.frame.left(), top, self.frame.width(), self.frame.height() - BALL.height())

    def moved(self, step: QPoint) -> Placement:
        return Placement(self.frame.translated(step), self.ball.translated(step))


def first_place(screen: QRect) -> QPoint:
    """The lower right corner, where it covers least."""
    margin = QPoint(_FIRST_MARGIN, _FIRST_MARGIN)
    return screen.bottomRight() - QRect(QPoint(), BALL).bottomRight() - margin


def pushed_into(rect: QRect, screen: QRect) -> QRect:
    """Moved by as little as it takes. Of what is too large, the top left is kept."""
    x = max(min(rect.x(), screen.x() + screen.width() - rect.width()), screen.x())
    y = max(min(rect.y(), screen.y() + screen.height() - rect.height()), screen.y())
    return QRect(QPoint(x, y), rect.size())


def nearest_screen(rect: QRect, screens: Sequence[QRect]) -> QRect:
    return min(
        screens, key=lambda each: (pushed_into(rect, each).topLeft() - rect.topLeft()).manhattanLength()
    )


def place(mode: WindowMode, wanted: QPoint, screens: Sequence[QRect]) -> Placement:
    """All on one screen, with the ball's top left as near to `wanted` as can be.

    The frame opens to the right and downwards if there is room, and otherwise to the roomier side.
    """
    screen = nearest_screen(QRect(wanted, BALL), screens)
    ball = pushed_into(QRect(wanted, BALL), screen)
    if mode not in (WindowMode.COMPACT, WindowMode.FULL):
        return Placement(ball, ball)

    to_right, to_left = screen.right() - ball.left() + 1, ball.right() - screen.left() + 1
    below, above = screen.bottom() - ball.top() + 1, ball.bottom() - screen.top() + 1
    height = BALL.height()
    if mode is WindowMode.FULL:
        height = min(max(below, above, _SHORTEST), TALLEST, screen.height())
    frame = QRect(ball.topLeft(), QSize(min(WIDTH, screen.width()), height).expandedTo(BALL))
    if to_right < min(frame.width(), to_left):
        frame.moveRight(ball.right())
    if below < min(frame.height(), above):
        frame.moveBottom(ball.bottom())
    return Placement(frame, ball).moved(pushed_into(frame, screen).topLeft() - frame.topLeft())


def next_to(size: QSize, anchor: Placement, screens: Sequence[QRect]) -> QRect:
    """A place that leaves the frame uncovered: above it, else below it, else beside it."""
    frame, ball = anchor.frame, anchor.ball
    screen = nearest_screen(ball, screens)
    runs_right = ball.center().x() < screen.center().x() if frame == ball else anchor.is_ball_left
    x = ball.left() if runs_right else ball.right() + 1 - size.width()
    corners = (
        QPoint(x, frame.top() - size.height()),
        QPoint(x, frame.bottom() + 1),
        QPoint(frame.left() - size.width(), ball.top()),
        QPoint(frame.right() + 1, ball.top()),
    )
    places = [pushed_into(QRect(corner, size), screen) for corner in corners]
    # On a small screen something has to be covered, but never the ball, which holds Stop.
    return min(places, key=lambda rect: (_area(rect & ball), _area(rect & frame)))


def _area(rect: QRect) -> int:
    return rect.width() * rect.height()
