"""The floating window: the ball, and the card that grows out of it."""

from __future__ import annotations

from PySide6.QtCore import (
    QDeadlineTimer,
    QEasingCurve,
    QEvent,
    QPoint,
    QRect,
    QRectF,
    Qt,
    QTimer,
    QVariantAnimation,
    Signal,
)
from PySide6.QtGui import (
    QCloseEvent,
    QEnterEvent,
    QGuiApplication,
    QKeyEvent,
    QMoveEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QRegion,
    QScreen,
)
from PySide6.QtWidgets import QFrame

from app.ui.chat.attachment import Attachment
from app.ui.controls import ENTER_KEYS, column
from app.ui.look.appearance import Appearance
from app.ui.modes import desktop, face, geometry
from app.ui.modes.ball import TRANSITION_MS, Ball
from app.ui.modes.geometry import Placement
from app.ui.modes.strip import Strip
from app.ui.modes.surface import Surface, region_of
from scheduler.conditions import WindowMode

_CORNER = 20  # px
_BEHIND_THE_FACE = 30  # px inside the ball's square, where the card starts and ends
_SETTLE_MS = 400  # after the window manager has moved it
_OWN_DOING_MS = 1500  # a move this soon after being arranged is an echo of that, not the user's wish


class FloatingWindow(Surface):
    """It changes size once for each change of mode; only the card in it is animated."""

    mode_wanted = Signal(object)  # a WindowMode
    quit_wanted = Signal()
    placed = Signal()  # `placement` has changed
    rehomed = Signal()  # the user has put the ball somewhere else

    def __init__(self, appearance: Appearance, attachment: Attachment) -> None:
        super().__init__(appearance, Qt.WindowType.Tool)
        self.setObjectName("floating")
        self.setWindowTitle("Deskhand")
        appearance.dress(self)
        self.mode = WindowMode.BALL
        self.home = geometry.first_place(desktop.screens()[0])  # kept while its monitor is unplugged
        self.placement = self.placement_for(self.mode)
        self._area = self.placement.frame  # the window's, which in a transition holds both frames
        self._card = self._card_at_rest()
        self._own_doing = QDeadlineTimer(0)
        self._is_dragged = self._is_known_to_manager = False

        attachment.accept_drops_on(self)
        self.strip = Strip(appearance, attachment, self)
        self.strip.mode_wanted.connect(self.mode_wanted)
        self.body = QFrame(self)
        self.seats = column(spacing=6)  # for the parts that the classic window lends
        self.body.setLayout(self.seats)
        self.ball = Ball(appearance, self)
        self.ball.dragged.connect(self._drag)
        self.ball.dropped.connect(self._drop)
        self.ball.reshaped.connect(self._cut_to_shape)
        self.ball.blinked.connect(self._follow_compositor)

        self.transition = QVariantAnimation(self, duration=TRANSITION_MS)
        self.transition.setEasingCurve(QEasingCurve.Type.OutCubic)
        self.transition.valueChanged.connect(self._show_card)
        self.transition.finished.connect(self._end_transition)
        self._moved_by_manager = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._moved_by_manager.timeout.connect(self._accept_move)
        self._follow_screens()

    def show_mode(self, mode: WindowMode) -> None:
        """Any but the classic one. It does not take the focus."""
        self.mode = mode
        self.is_translucent = desktop.has_compositor()
        if self.isHidden():
            self._settle()
            self.ball.pop_up()
            self.show()
            return
        self.transition.stop()
        start, self.placement = self._card, self.placement_for(mode)
        self._arrange(self._area.united(self.placement.frame))
        self.transition.setStartValue(start)
        self.transition.setEndValue(self._card_at_rest())
        self.transition.start()

    def placement_for(self, mode: WindowMode) -> Placement:
        if desktop.can_place_windows():
            return geometry.place(mode, self.home, desktop.screens())
        return geometry.place(mode, QPoint(), [QRect(QPoint(), self.screen().availableSize())])

    def put_away(self) -> None:
        self.transition.stop()
        self.hide()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide:
            self._is_known_to_manager = False
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._is_known_to_manager and self.isVisible():  # only now is it sure to have been mapped
            self._is_known_to_manager = True
            desktop.keep_off_taskbar(self.winId())
        with QPainter(self) as painter:
            if self._has_card:
                self._paint_card(painter, self._card_shape(), self._appearance.palette.canvas)
            elif not self.is_translucent:
                painter.fillRect(self.rect(), face.RIM)

    def enterEvent(self, event: QEnterEvent) -> None:
        self._follow_compositor()

    def moveEvent(self, event: QMoveEvent) -> None:
        if event.spontaneous() and desktop.can_place_windows():
            self._moved_by_manager.start()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.mode_wanted.emit(WindowMode.BALL)
        elif event.key() in ENTER_KEYS and self.mode is WindowMode.BALL:
            self.ball.clicked.emit()
        else:
            super().keyPressEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()  # Stop must stay within reach until the arm is parked
        self.quit_wanted.emit()

    @property
    def _is_in_transition(self) -> bool:
        return self.transition.state() is QVariantAnimation.State.Running

    @property
    def _has_card(self) -> bool:
        return self.mode is not WindowMode.BALL or self._is_in_transition

    def _card_at_rest(self) -> QRect:
        inset = _BEHIND_THE_FACE if self.mode is WindowMode.BALL else 0
        return self.placement.frame.adjusted(inset, inset, -inset, -inset)

    def _card_shape(self) -> QPainterPath:
        shape = QPainterPath()
        card = QRectF(self._card.translated(-self._area.topLeft()))
        shape.addRoundedRect(card.adjusted(0.5, 0.5, -0.5, -0.5), _CORNER, _CORNER)
        return shape

    def _settle(self) -> None:
        self.transition.stop()
        self.placement = self.placement_for(self.mode)
        self._card = self._card_at_rest()
        self._arrange(self.placement.frame)

    def _arrange(self, area: QRect) -> None:
        self._area, placement = area, self.placement
        self._own_doing.setRemainingTime(_OWN_DOING_MS)
        self.setFixedSize(area.size())  # also tells a tiling window manager to let it float
        if desktop.can_place_windows():
            self.setGeometry(area)
        inside = placement.moved(-area.topLeft())
        self.ball.move(inside.ball.topLeft())
        if self.mode is not WindowMode.BALL:
            self.strip.show_mode(self.mode, is_ball_left=placement.is_ball_left)
            self.strip.setGeometry(inside.strip)
        if self.mode is WindowMode.FULL:
            self.seats.setContentsMargins(*((8, 0, 8, 8) if placement.is_ball_on_top else (8, 8, 8, 0)))
            self.body.setGeometry(inside.body)
        self.strip.setVisible(self.mode is not WindowMode.BALL)
        self.body.setVisible(self.mode is WindowMode.FULL)
        if self.mode is WindowMode.BALL:
            self.setFocus()  # or a button would inherit it, and a stray space would press that
        self._cut_to_shape()
        self.placed.emit()

    def _show_card(self, card: QRect) -> None:
        if self._is_in_transition:
            self._card = card
            self._cut_to_shape()

    def _end_transition(self) -> None:
        gives_focus_back = (
            self.mode is WindowMode.BALL and self.isActiveWindow() and desktop.can_place_windows()
        )
        if gives_focus_back:
            self.hide()  # the one way to have the system return it to the program that had it before
        self._settle()
        self.show()

    def _cut_to_shape(self) -> None:
        """The mask also uncovers the card's contents as it grows, and lets clicks through around it."""
        self.ball.has_shadow = self.is_translucent
        if self.is_translucent and not self._is_in_transition and self._has_card:
            self.clearMask()
        else:
            shape = self.ball.outline()
            if self.is_translucent:
                shape = QRegion(self.ball.rect())
            shape.translate(self.ball.pos())
            self.setMask(shape + region_of(self._card_shape()) if self._has_card else shape)
        self.update()

    def _follow_compositor(self) -> None:
        """It may come or go, as for a game, and Qt does not tell. The ball would then sit on black."""
        if self.is_translucent != desktop.has_compositor():
            self.is_translucent = not self.is_translucent
            self._cut_to_shape()

    def _drag(self, ball_corner: QPoint) -> None:
        if self._is_in_transition:
            self._settle()
        self._is_dragged = True
        step = ball_corner - self.placement.ball.topLeft()
        self.placement, self._card = self.placement.moved(step), self._card.translated(step)
        self._area = self.placement.frame
        self.move(self._area.topLeft())
        self.placed.emit()

    def _drop(self) -> None:
        self._is_dragged = False
        self._make_home(self.placement.ball.topLeft())

    def _accept_move(self) -> None:
        if self.isHidden() or self._is_dragged or self.geometry().topLeft() == self._area.topLeft():
            return
        if self._own_doing.hasExpired():
            self._make_home(self.ball.mapToGlobal(QPoint()))
        else:
            self.setGeometry(self._area)  # while it is being mapped, Qt may be told of a place it never had

    def _make_home(self, wanted: QPoint) -> None:
        self.home = geometry.place(WindowMode.BALL, wanted, desktop.screens()).ball.topLeft()
        self._settle()
        self.rehomed.emit()

    def _follow_screens(self) -> None:
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.screenAdded.connect(self._follow_screen)
        application.screenRemoved.connect(self._settle_soon)
        for screen in application.screens():
            self._follow_screen(screen)

    def _follow_screen(self, screen: QScreen) -> None:
        screen.availableGeometryChanged.connect(self._settle_soon)
        self._settle_soon()

    def _settle_soon(self) -> None:
        if self.isVisible():
            QTimer.singleShot(0, self, self._settle)  # Qt has not finished with its list of screens
