"""What the viewport shows. How it answers the mouse and the keyboard is in `viewport`."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QPoint, QPointF, QSize, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QToolButton, QWidget

from app.core.events import Preview
from app.ui.viewport import overlays
from app.ui.viewport.canvas import Canvas
from app.ui.viewport.orbit import Lens, Orbit, corners_of
from app.ui.viewport.shot import Shot
from robot.language.naming import name_of
from robot.phrase import Language
from robot.world.desk import ARM_FOOT, Desk
from robot.world.things import Point, Thing

# The default view holds these as well as the things: the top of the arm and the middle of its reach.
ALWAYS_IN_VIEW: tuple[Point, ...] = (
    (0.0, 0.0, 0.27),
    (0.16, 0.0, 0.29),
    (0.28, -0.12, 0.0),
    (0.28, 0.12, 0.0),
    *corners_of([ARM_FOOT]),
)
SAME_ANGLE = 0.1  # rad; a ghost of the hand that is nearer than this would only blur the real one
LABEL_LIFT = 14  # pixels between a thing's top and its name


class DeskView(Canvas):
    def __init__(self, language: Language, parent: QWidget | None = None) -> None:
        super().__init__(language, parent)
        self._desk: Desk | None = None
        self._preview: Preview | None = None
        self._selected: str | None = None
        self._hovered: str | None = None
        self._moved: Thing | None = None  # where the user has put a thing, until the desk confirms it
        self._framed = ALWAYS_IN_VIEW
        self._chosen_orbit: Orbit | None = None  # None follows the widget's shape
        self._shows_keys = False
        self._reset_button = QToolButton(self)
        self._reset_button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._reset_button.clicked.connect(self.reset_view)
        self.set_dark(False)
        self.set_language(language)

    def sizeHint(self) -> QSize:
        return QSize(800, 600)

    def show_desk(self, desk: Desk) -> None:
        earlier, self._desk = self._desk, Desk(desk.things, desk.joints, held=desk.held)
        if earlier is None or {thing.id for thing in earlier.things} != {thing.id for thing in desk.things}:
            self._frame_things()
        self._refresh()

    def show_preview(self, preview: Preview | None) -> None:
        self._preview = preview
        self._refresh()

    def set_selected(self, thing_id: str | None) -> None:
        self._selected = thing_id
        self._describe()
        self.update()

    def set_dark(self, dark: bool) -> None:
        super().set_dark(dark)
        self._reset_button.setStyleSheet(overlays.button_style(self._colors))

    def set_language(self, language: Language) -> None:
        super().set_language(language)
        self.setAccessibleName(self._wording.text("viewport.name"))
        self._describe()

    def set_look(self, shadows: bool, skin_folder: str) -> None:
        self._look = replace(self._look, shadows=shadows, skin_folder=skin_folder)
        self._refresh()

    def reset_view(self) -> None:
        """Go back to the default view. If drawing has failed, try it again."""
        self._chosen_orbit, self.has_failed = None, False
        self._frame_things()
        self._describe()
        self.update()

    def screen_point_of(self, thing_id: str) -> QPoint | None:
        """Where a thing's centre is in this widget; None if it is absent or out of view."""
        thing = self._shown_thing(thing_id)
        pixel = self._lens.pixel_of(thing.position) if thing else None
        if pixel is None or not (0 <= pixel[0] < self.width() and 0 <= pixel[1] < self.height()):
            return None
        return QPointF(*pixel).toPoint()

    def label_of(self, thing: Thing) -> str:
        """Its name, with any warning."""
        label = name_of(thing, self._wording.language, self._desk, article=False)
        if thing.fragile:
            label = self._wording.text("viewport.fragile", name=label)
        if thing.hazard:
            label = self._wording.text("viewport.hazard", name=label)
        return self._wording.text("viewport.thing", name=label)

    @property
    def orbit(self) -> Orbit:
        return self._chosen_orbit or Orbit().framing(self._framed, self._aspect)

    @property
    def _lens(self) -> Lens:
        return Lens(self.orbit, self.width(), self.height())

    def _look_from(self, orbit: Orbit) -> None:
        self._chosen_orbit = orbit
        self._refresh()

    def _frame_things(self) -> None:
        things = self._desk.things if self._desk else ()
        self._framed = (*ALWAYS_IN_VIEW, *corners_of(thing for thing in things if thing.top > 0))

    def _shown_thing(self, thing_id: str | None) -> Thing | None:
        if self._desk is None or thing_id is None or thing_id not in self._desk:
            return None
        return self._moved if self._moved and self._moved.id == thing_id else self._desk[thing_id]

    def _describe(self) -> None:
        selected = self._shown_thing(self._selected)
        description = self._wording.text("viewport.unavailable" if self.has_failed else "viewport.keys")
        if selected is not None:
            description = self._wording.text("viewport.selected", name=self.label_of(selected))
        self.setAccessibleDescription(description)
        self._reset_button.setText(
            self._wording.text("viewport.retry" if self.has_failed else "viewport.reset")
        )
        self._place_button()

    def _place_button(self) -> None:
        self._reset_button.adjustSize()
        self._reset_button.move(self.width() - self._reset_button.width() - overlays.MARGIN, overlays.MARGIN)

    def _fail(self) -> None:
        super()._fail()
        self._describe()

    def _compose(self) -> Shot | None:
        if self._desk is None:
            return None
        desk = self._desk.replacing(self._moved) if self._moved else self._desk
        shot = Shot(desk, self.orbit, self._pixel_size, self._look, self._selected)
        if self._preview is None or not self._preview.frames:
            return shot
        ends = self._preview.frames[-1].moved_since(desk)
        ghosts = tuple(thing for thing in ends if thing.id in self._preview.moved and thing.id in desk)
        joints = self._preview.frames[-1].joints
        is_there = all(abs(now - end) < SAME_ANGLE for now, end in zip(desk.joints, joints, strict=False))
        return replace(shot, path=self._preview.path, ghosts=ghosts, ghost_joints=() if is_there else joints)

    def _paint_overlays(self, painter: QPainter) -> None:
        hint = self._wording.text("viewport.keys" if self._shows_keys else "viewport.hint")
        overlays.paint_hint(painter, self.rect(), hint, self._colors)
        if self._shows_keys:
            overlays.paint_focus(painter, self.rect(), self._colors)
        labels = {
            self._hovered: (self._colors.surface, self._colors.text),
            self._selected: (self._colors.on_accent, self._colors.accent),
        }
        for thing_id, (ink, paper) in labels.items():
            thing = self._shown_thing(thing_id)
            if thing is None or self.screen_point_of(thing.id) is None:
                continue
            if pixel := self._lens.pixel_of((*thing.xy, thing.top + thing.radius / 3)):
                foot = QPointF(pixel[0], pixel[1] - LABEL_LIFT)
                overlays.paint_label(painter, self.rect(), foot, self.label_of(thing), ink, paper)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_button()
