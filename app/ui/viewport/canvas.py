"""A widget that keeps a picture of the desk up to date, and draws nothing that it need not."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import Qt, QTimer, Signal, Slot
from PySide6.QtGui import QHideEvent, QImage, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from app.core.wording import Wording
from app.ui.look.palette import DARK, LIGHT, Palette
from app.ui.viewport import overlays
from app.ui.viewport.renderer import Renderer
from app.ui.viewport.shot import Look, Picture, Shot
from robot.phrase import Language

SETTLE_MS = 180  # this long without a change counts as rest
IDLE_MS = 30_000  # hidden for this long, it lets the drawing process go


class Canvas(QWidget):
    """Subclasses say what to draw in `_compose` and call `_refresh` when that may have changed.

    A canvas with a `lender` uses that one's drawing process if it is running, which saves the start.
    """

    problem = Signal(str)

    def __init__(
        self, language: Language, parent: QWidget | None = None, lender: Canvas | None = None
    ) -> None:
        super().__init__(parent)
        self._lender = lender
        self._ticket = object()  # marks its pictures, until it lets the drawing process go
        self.frames_drawn = 0
        self.has_failed = False
        self._wording = Wording(language)
        self._look = Look()
        self._renderer: Renderer | None = None
        self._is_shut_down = False
        self._requested: Shot | None = None
        self._picture: Picture | None = None
        self._settle = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._settle.timeout.connect(self._draw_crisply)
        self._idle = QTimer(self, singleShot=True, interval=IDLE_MS)
        self._idle.timeout.connect(self._release)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def set_dark(self, dark: bool) -> None:
        self._look = replace(self._look, dark=dark)
        self.update()

    def set_language(self, language: Language) -> None:
        self._wording = Wording(language)
        self.update()

    def adopt(self, renderer: Renderer) -> None:
        """Draw with a process that was started ahead of this widget."""
        self._use(renderer).join(self._ticket)
        if not self.isVisible():
            self._idle.start()
        if renderer.has_failed:
            self._fail()

    def rest(self) -> None:
        """Let the drawing process go now. Being painted starts another."""
        self._idle.stop()
        self._release()

    def shut_down(self) -> None:
        """End the drawing process for good."""
        self._is_shut_down = True
        self._release()

    @property
    def pixels_drawn(self) -> int:
        """How many pixels the latest picture has."""
        return self._picture.width * self._picture.height if self._picture else 0

    def _compose(self) -> Shot | None:
        raise NotImplementedError

    def _paint_overlays(self, painter: QPainter) -> None:
        """Whatever goes on top of the picture."""

    @property
    def _colors(self) -> Palette:
        return DARK if self._look.dark else LIGHT

    @property
    def _aspect(self) -> float:
        return max(self.width(), 1) / max(self.height(), 1)

    @property
    def _pixel_size(self) -> tuple[int, int]:
        size = self.size() * self.devicePixelRatioF()
        return size.width(), size.height()

    @property
    def _is_seen(self) -> bool:
        return not (self.visibleRegion().isEmpty() or self.window().isMinimized())

    def _refresh(self) -> None:
        if self._is_shut_down or self.has_failed or not self._is_seen:
            return
        if self._lender is not None:
            self._look = self._lender._look  # or a shared process would rebuild its stage at every turn
        shot = self._compose()
        if shot is None or shot == self._requested:
            return
        renderer = self._renderer or self._use((self._lender and self._lender._renderer) or Renderer())
        self._requested = shot
        renderer.draw(self._ticket, shot)
        self._settle.start()

    def _use(self, renderer: Renderer) -> Renderer:
        self._renderer = renderer
        renderer.drawn.connect(self._show_picture)
        renderer.failed.connect(self._fail)
        self.destroyed.connect(renderer.stop)
        return renderer

    def _draw_crisply(self) -> None:
        if self._picture is None:
            self._settle.start()  # the quick first picture comes before the good one
        elif not self._is_seen:
            self._requested = None  # start afresh when it is next painted
        elif self._renderer is not None and self._requested is not None:
            self._renderer.draw(self._ticket, replace(self._requested, crisp=True))

    def _release(self) -> None:
        """Let the drawing process go; the next shot starts another."""
        self._settle.stop()
        if self._renderer is not None:
            self._renderer.drawn.disconnect(self._show_picture)
            self._renderer.failed.disconnect(self._fail)
            self._renderer.leave(self._ticket)
            if self._lender is not None and self._lender._renderer is not None:
                self._lender._settle.start()  # its crisp picture may have been given up for ours
        self._renderer = self._requested = None
        self._ticket = object()

    @Slot(object, object)
    def _show_picture(self, ticket: object, picture: Picture) -> None:
        if ticket is not self._ticket:
            return  # another view's, or it was on its way when the process was let go
        self._picture = picture
        self.frames_drawn += 1
        self.update()
        if picture.problem is not None:
            self.problem.emit(self._wording.text("viewport.skin.not_used", reason=picture.problem))

    @Slot()
    def _fail(self) -> None:
        self._release()
        self.has_failed, self._picture = True, None
        self.setAccessibleDescription(self._wording.text("viewport.unavailable"))
        self.update()

    def hideEvent(self, event: QHideEvent) -> None:
        self._idle.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._idle.stop()

    def paintEvent(self, event: QPaintEvent) -> None:
        self._refresh()  # being shown, resized or moved to another screen all end up here
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            if (picture := self._picture) is None:
                message = self._wording.text(
                    "viewport.unavailable" if self.has_failed else "viewport.loading"
                )
                overlays.paint_message(painter, self.rect(), message, self._colors)
                return
            image = QImage(picture.pixels, picture.width, picture.height, QImage.Format.Format_RGB32)
            painter.drawImage(self.rect(), image)
            self._paint_overlays(painter)
