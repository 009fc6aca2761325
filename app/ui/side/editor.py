"""A form that adds, changes and removes the things on the simulated desk."""

from __future__ import annotations

import re
from dataclasses import replace

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QColor,
    QIcon,
    QPainter,
    QPixmap,
    QShowEvent,
)
from PySide6.QtWidgets import QWidget

from app.core.lab import USUAL_SIZES, Blueprint, suggested
from app.core.wording import Wording
from app.ui.controls import STRETCH, Button, IconButton, Label, Switch, column, framed, row
from app.ui.fields import Choice, NumberField, TextField, form, reveal
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from robot.language.naming import name_of
from robot.phrase import Phrase
from robot.world.desk import DESK_X, DESK_Y, Desk
from robot.world.scene_fields import MASS_RANGE
from robot.world.things import COLORS, Kind

_MILLI = 1000  # the form is in millimetres and grams
_FOLLOW_MS = 200  # the desk changes 50 times a second, which the form need not
_NEW = ""  # in place of a thing's id
_NAME_SEPARATORS = re.compile("[,，、]")


def _swatch(color: str) -> QIcon:
    pixmap = QPixmap(48, 48)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(Qt.GlobalColor.gray))
        painter.setBrush(QColor.fromRgbF(*COLORS[color]))
        painter.drawEllipse(4, 4, 40, 40)
    return QIcon(pixmap)


class ObjectEditor(QWidget):
    """Shows the selected thing, or with none selected, a new one."""

    selected = Signal(object)  # an id, or None
    add_wanted = Signal(object)  # a Blueprint
    change_wanted = Signal(str, object)
    remove_wanted = Signal(str)

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self._desk = Desk(())
        self._selected: str | None = None
        self._listed: tuple[object, ...] = ()  # what the list of things was made from
        self._shown: tuple[str, Blueprint] | None = None  # what the form was filled from
        self._follower = QTimer(self, singleShot=True, interval=_FOLLOW_MS)
        self._follower.timeout.connect(self._follow)
        self._swatches = {color: _swatch(color) for color in COLORS}

        self.thing = Choice(appearance, "editor.thing")
        self.new_button = IconButton(appearance, "editor.new", "plus", "square")
        self.kind = Choice(appearance, "editor.kind")
        self.color = Choice(appearance, "editor.color")
        self.sizes = [self._length(key, (0, DESK_Y[1] - DESK_Y[0])) for key in ("length", "width", "height")]
        self.position = [self._length("x", DESK_X), self._length("y", DESK_Y)]
        self.yaw = NumberField(appearance, "editor.yaw", (-180, 180), decimals=1)
        self.mass = NumberField(appearance, "editor.mass", (0, MASS_RANGE[1] * _MILLI), 1, "editor.by_size")
        self.names = TextField(appearance, "editor.names", "editor.names_hint")
        self.fragile = Switch(appearance, "editor.fragile", "editor.fragile_hint")
        self.hazard = Switch(appearance, "editor.hazard", "editor.hazard_hint")
        self.problem = Label(appearance, "editor.hint", "problem", wrap=True)
        self._problem_box = framed(row(self.problem, margins=(10, 6, 10, 8)), "fault")
        self.apply_button = Button(appearance, "editor.add", "primary", tone=Tone.ON_ACCENT)
        self.remove_button = Button(appearance, "editor.remove", icon="trash")
        self._lay_out()
        self._connect()
        self._translate()
        appearance.language_changed.connect(self._translate)

    @property
    def blueprint(self) -> Blueprint:
        length, width, height = (field.value() / _MILLI for field in self.sizes)
        x, y = (field.value() / _MILLI for field in self.position)
        names = (name.strip() for name in _NAME_SEPARATORS.split(self.names.text()))
        return Blueprint(
            Kind(self.kind.value),
            self.color.value,
            (length, width, height),
            (x, y),
            self.yaw.value(),
            tuple(filter(None, names)),
            self.mass.value() / _MILLI or None,
            self.fragile.isChecked(),
            self.hazard.isChecked(),
        )

    def show_desk(self, desk: Desk) -> None:
        self._desk = desk
        if self.isVisible() and not self._follower.isActive():
            self._follower.start()

    def show_selection(self, thing_id: str | None) -> None:
        self._selected = thing_id
        if self.isVisible():
            self._follow()

    def show_problem(self, cause: Phrase | None) -> None:
        self._problem_box.setVisible(cause is not None)
        if cause is not None:
            self.problem.set_key("editor.problem", cause=Wording(self._appearance.language).say(cause))
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, self.problem.text()))
            reveal(self._problem_box)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _length(self, key: str, limits: tuple[float, float]) -> NumberField:
        return NumberField(self._appearance, f"editor.{key}", (limits[0] * _MILLI, limits[1] * _MILLI), 1)

    def _lay_out(self) -> None:
        appearance = self._appearance
        x_name, y_name = (Label(appearance, f"editor.{axis}_short", "hint") for axis in "xy")
        position = row(x_name, self.position[0], y_name, self.position[1], spacing=6)
        for field in self.position:
            position.setStretchFactor(field, 1)
        fields = form(
            appearance,
            {
                "editor.kind": self.kind,
                "editor.color": self.color,
                "editor.size": row(*self.sizes, spacing=6),
                "editor.position": position,
                "editor.yaw": self.yaw,
                "editor.mass": self.mass,
                "editor.names": self.names,
            },
        )
        self.setLayout(
            column(
                row(self.thing, self.new_button, spacing=6),
                framed(row(), "rule"),
                fields,
                row(self.fragile, self.hazard, STRETCH),
                row(self.apply_button, self.remove_button),
                self._problem_box,
                Label(appearance, "editor.hint", "hint", wrap=True),
                spacing=10,
            )
        )
        self._problem_box.hide()

    def _connect(self) -> None:
        self.thing.chosen.connect(lambda thing_id: self.selected.emit(thing_id or None))
        self.new_button.clicked.connect(lambda: self.selected.emit(None))
        self.kind.chosen.connect(self._take_kind)
        self.sizes[0].valueChanged.connect(self._keep_round)
        for field in (*self.sizes, *self.position, self.yaw, self.mass):
            field.returnPressed.connect(self._apply)
        self.names.returnPressed.connect(self._apply)
        self.apply_button.clicked.connect(self._apply)
        self.remove_button.clicked.connect(lambda: self.remove_wanted.emit(self.thing.value))

    def _apply(self) -> None:
        self.show_problem(None)
        if self.thing.value == _NEW:
            self.add_wanted.emit(self.blueprint)
        else:
            self.change_wanted.emit(self.thing.value, self.blueprint)

    def _follow(self) -> None:
        """Catch up with the desk and the selection, and keep what the user has typed if that can be."""
        has_other_things = self._list_things()
        thing_id = self._selected if self._selected is not None and self._selected in self._desk else _NEW
        self.thing.set_value(thing_id)
        self.apply_button.set_key("editor.add" if thing_id == _NEW else "editor.apply")
        self.remove_button.setVisible(thing_id != _NEW)
        earlier_id, earlier = self._shown or (None, None)
        if thing_id != _NEW:
            blueprint = Blueprint.of(self._desk[thing_id])
        elif earlier_id != _NEW or has_other_things:
            blueprint = suggested(self._desk.things, Kind.CUBE, self._unused_color())
        else:
            return
        self._shown = (thing_id, blueprint)
        unmoved = earlier and replace(blueprint, xy=earlier.xy, yaw_deg=earlier.yaw_deg)
        if thing_id != earlier_id or unmoved != earlier:
            self._fill(blueprint)
        elif earlier and blueprint.has_moved_from(earlier):
            self._fill_pose(blueprint)

    def _unused_color(self) -> str:
        used = [thing.color for thing in self._desk.things]
        return min(COLORS, key=used.count)

    def _list_things(self) -> bool:
        """Returns whether other things are listed, and not only in another language."""
        language, things = self._appearance.language, self._desk.things
        listed = (language, [(thing.id, thing.kind, thing.color, thing.names) for thing in things])
        if listed == self._listed:
            return False
        are_others = self._listed[1:] != listed[1:]
        self._listed = listed
        # Named without the desk: telling many look-alikes apart by place is slow, and goes stale.
        names = [name_of(thing, language, article=False) for thing in things]
        options = [(_NEW, self._appearance.text("editor.new"))]
        for thing, name in zip(things, names, strict=True):
            words = name[:1].upper() + name[1:]
            options.append((thing.id, words if names.count(name) == 1 else f"{words} ({thing.id})"))
        self.thing.offer(options)
        for index, thing in enumerate(things, start=1):
            self.thing.setItemIcon(index, self._swatches[thing.color])
        return are_others

    def _fill(self, blueprint: Blueprint) -> None:
        self.show_problem(None)
        self.kind.set_value(blueprint.kind.value)
        self.color.set_value(blueprint.color)
        self._fill_size(blueprint.size)
        self._fill_pose(blueprint)
        self.mass.setValue((blueprint.mass or 0) * _MILLI)
        self.names.setText(", ".join(blueprint.names))
        self.fragile.setChecked(blueprint.fragile)
        self.hazard.setChecked(blueprint.hazard)

    def _fill_size(self, size: tuple[float, ...]) -> None:
        for field, length in zip(self.sizes, size, strict=True):
            field.setValue(length * _MILLI)
        self._keep_round()

    def _fill_pose(self, blueprint: Blueprint) -> None:
        for field, coordinate in zip(self.position, blueprint.xy, strict=True):
            field.setValue(coordinate * _MILLI)
        self.yaw.setValue(blueprint.yaw_deg)

    def _take_kind(self) -> None:
        kind = Kind(self.kind.value)
        self._fill_size(USUAL_SIZES[kind])
        if self.thing.value == _NEW:
            self._fill_pose(suggested(self._desk.things, kind, self.color.value))

    def _keep_round(self) -> None:
        """A round thing has one diameter, which the first field holds."""
        kind = Kind(self.kind.value)
        length, width, height = self.sizes
        for field, is_tied in ((width, kind.is_round), (height, kind is Kind.BALL)):
            field.setEnabled(not is_tied)
            if is_tied:
                field.setValue(length.value())

    def _translate(self) -> None:
        text = self._appearance.text
        self.kind.offer([(kind.value, text(f"kinds.{kind}")) for kind in Kind])
        self.color.offer([(color, text(f"colors.{color}")) for color in COLORS])
        for index, swatch in enumerate(self._swatches.values()):
            self.color.setItemIcon(index, swatch)
        for field in (*self.sizes, *self.position):
            field.setToolTip(field.accessibleName())
        if self.isVisible():
            self._follow()
