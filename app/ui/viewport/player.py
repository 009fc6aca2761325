"""A small view that plays a rehearsal over and over."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QElapsedTimer, QSize, QTimer
from PySide6.QtWidgets import QWidget

from app.core.events import Preview
from app.ui.viewport.canvas import Canvas
from app.ui.viewport.orbit import Orbit, corners_of
from app.ui.viewport.shot import Shot
from robot.phrase import Language
from robot.world.desk import ARM_FOOT, Desk
from robot.world.things import Point

FRAME_MS = 33
END_PAUSE = 0.9  # s on the end state before it starts again
HAND_HEIGHT = 0.11  # m above the fingertips that stay in the picture


class PreviewPlayer(Canvas):
    def __init__(
        self, language: Language, parent: QWidget | None = None, lender: Canvas | None = None
    ) -> None:
        super().__init__(language, parent, lender)
        self._preview: Preview | None = None
        self._action: list[Point] = []
        self._clock = QElapsedTimer()
        self._ticker = QTimer(self, interval=FRAME_MS)
        self._ticker.timeout.connect(self._refresh)
        self.set_language(language)
        self.setMinimumSize(240, 160)

    def sizeHint(self) -> QSize:
        return QSize(420, 260)

    def set_language(self, language: Language) -> None:
        super().set_language(language)
        self.setAccessibleName(self._wording.text("viewport.player"))

    def play(self, preview: Preview) -> None:
        if not preview.frames:
            self.stop()
            return
        ends = (preview.frames[0], preview.frames[-1])
        moved = [thing for desk in ends for thing in desk.things if thing.id in preview.moved]
        hand = [(x, y, z + HAND_HEIGHT) for x, y, z in preview.path]
        self._action = [*preview.path, *hand, *corners_of([*moved, ARM_FOOT])]
        self._preview, self._picture = preview, None
        self._ticker.start()
        self._refresh()

    def stop(self) -> None:
        """Keep the last picture, and let the drawing process go."""
        self._preview = None
        self._ticker.stop()
        self._release()

    def shut_down(self) -> None:
        self.stop()
        super().shut_down()

    def _draw_crisply(self) -> None:
        """It never rests for long, and a crisp picture in each pause would flicker."""

    def _compose(self) -> Shot | None:
        if self._preview is None:
            return None
        if self._picture is None:
            self._clock.start()  # the rehearsal waits for its first picture
        desk = desk_at(self._preview, self._clock.elapsed() / 1000)
        orbit = Orbit().framing(self._action, self._aspect, fill=0.85)
        return Shot(desk, orbit, self._pixel_size, self._look, path=self._preview.path)


def desk_at(preview: Preview, seconds: float) -> Desk:
    """The desk so long after the loop began, blended between the two nearest frames."""
    duration = (len(preview.frames) - 1) * preview.frame_seconds
    seconds %= duration + END_PAUSE
    if seconds >= duration:
        return preview.frames[-1]
    index, share = divmod(seconds / preview.frame_seconds, 1)
    before, after = preview.frames[int(index)], preview.frames[min(int(index) + 1, len(preview.frames) - 1)]

    def blend(start: tuple[float, ...], end: tuple[float, ...]) -> list[float]:
        return [first + share * (second - first) for first, second in zip(start, end, strict=True)]

    things = []
    for thing in before.things:
        x, y, z = blend(thing.position, after[thing.id].position)
        things.append(replace(thing, position=(x, y, z)))
    return Desk(tuple(things), tuple(blend(before.joints, after.joints)))
