"""A form that names, corrects and flags one of the things that the camera sees."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QWidget

from app.core.camera_naming import NamingError, names_in
from app.ui.controls import STRETCH, Button, Label, PhraseLabel, Switch, column, framed, restyle, row
from app.ui.fields import Choice, NumberField, TextField
from app.ui.look.appearance import Appearance
from robot.language.naming import name_of
from robot.phrase import Phrase
from robot.world.desk import Desk
from robot.world.sightings import SIZE_LIMITS, Correction
from robot.world.things import COLORS, Kind, Point, Thing

_MILLI = 1000  # the form is in millimetres


class ThingForm(QWidget):
    """What the user has typed stays, however the camera's view of the thing changes meanwhile."""

    save_wanted = Signal()

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self._listed: list[tuple[str, str]] = []
        self._shown: Thing | None = None  # what the fields were filled from
        self._shown_size: Point = (0, 0, 0)  # as the fields rounded it

        self.thing = Choice(appearance, "camera.thing")
        self.names = TextField(appearance, "editor.names", "editor.names_hint")
        self.ask_button = Button(appearance, "camera.ask", "compact")
        self.color, self.kind = Choice(appearance, "editor.color"), Choice(appearance, "editor.kind")
        limits = (SIZE_LIMITS[0] * _MILLI, SIZE_LIMITS[1] * _MILLI)
        self.sizes = [
            NumberField(appearance, f"editor.{key}", limits, 0) for key in ("length", "width", "height")
        ]
        self.fragile = Switch(appearance, "editor.fragile", "editor.fragile_hint")
        self.save_button = Button(appearance, "camera.save", "primary")
        self.note = PhraseLabel(appearance, "hint")
        self._fields = framed(
            column(
                row(self.names, self.ask_button, spacing=6),
                row(Label(appearance, "editor.size", "muted"), *self.sizes, spacing=6),
                row(self.fragile, STRETCH, self.save_button),
                spacing=6,
            )
        )
        top = row(self.thing, self.color, self.kind, spacing=6)
        for choice, share in ((self.thing, 4), (self.color, 3), (self.kind, 3)):
            top.setStretchFactor(choice, share)
        self.setLayout(column(top, self._fields, self.note, STRETCH, spacing=6))
        for field in self.sizes:
            field.returnPressed.connect(self.save_wanted)
        self.names.returnPressed.connect(self.save_wanted)
        self.save_button.clicked.connect(self.save_wanted)
        self._translate()
        self.fill(None)
        appearance.language_changed.connect(self._translate)

    @property
    def correction(self) -> Correction:
        """Only what the user changed: the rest stays the camera's to judge. Raises NamingError."""
        assert self._shown is not None
        shown, names, kind = self._shown, names_in(self.names.text()), Kind(self.kind.value)
        return Correction(
            names if names != shown.names else None,
            self.color.value if self.color.value != shown.color else None,
            kind if kind is not shown.kind else None,
            self._size() if self._size() != self._shown_size else None,
            self.fragile.isChecked() if self.fragile.isChecked() != shown.fragile else None,
        )

    @property
    def is_edited(self) -> bool:
        try:
            return self._shown is not None and self.correction != Correction()
        except NamingError:
            return True

    def suggest(self, name: str) -> None:
        """It goes before the names that are there."""
        typed = self.names.text().strip()
        if typed.partition(",")[0] != name:
            self.names.setText(f"{name}, {typed}" if typed else name)
        self.names.setFocus()
        self.names.setSelection(0, len(name))

    def show_things(self, desk: Desk, selected: str | None) -> None:
        language = self._appearance.language
        listed = [("", self._appearance.text("camera.choose_thing"))]
        listed += [(thing.id, name_of(thing, language, article=False)) for thing in desk.things]
        if listed != self._listed:
            self._listed = listed
            self.thing.offer(listed)
        if self.thing.value != (selected or ""):
            self.thing.set_value(selected or "")
        self.thing.setVisible(bool(desk.things))

    def fill(self, thing: Thing | None) -> None:
        self._shown = thing
        for part in (self.color, self.kind, self._fields):
            part.setVisible(thing is not None)
        if thing is not None:
            self.names.setText(", ".join(thing.names))
            self.color.set_value(thing.color)
            self.kind.set_value(thing.kind.value)
            for field, extent in zip(self.sizes, thing.size, strict=True):
                field.setValue(extent * _MILLI)
            self._shown_size = self._size()
            self.fragile.setChecked(thing.fragile)

    def show_saving(self, *, turns_camera_on: bool) -> None:
        self.save_button.set_key("camera.save_and_use" if turns_camera_on else "camera.save")
        self.save_button.setToolTip(
            self._appearance.text("camera.save_and_use_hint") if turns_camera_on else ""
        )

    def tell(self, note: Phrase | None, *, is_problem: bool = False) -> None:
        before = self.note.text()
        self.note.show_phrase(note)
        restyle(self.note, "problem", is_problem)
        if note is not None and self.note.text() != before:
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, self.note.text()))

    def _size(self) -> Point:
        length, width, height = (field.value() / _MILLI for field in self.sizes)
        return length, width, height

    def _translate(self) -> None:
        text = self._appearance.text
        self.kind.offer([(kind.value, text(f"kinds.{kind}")) for kind in Kind])
        self.color.offer([(color, text(f"colors.{color}")) for color in COLORS])
        for field in self.sizes:
            field.setToolTip(field.accessibleName())
