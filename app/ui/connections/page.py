"""The Connections page of the settings: one gateway at a time."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from app.gateways.gateway import Health, Standing
from app.ui.connections.form import TableForm
from app.ui.controls import STRETCH, Button, Label, PhraseLabel, Switch, column, restyle, row
from app.ui.fields import Segments
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.preferences import Preferences
from robot.phrase import Phrase

# Each way in, by the name of its table and of its origin, with its buttons.
WAYS = {
    "http": ("copy_token", "renew_token"),
    "mcp": ("copy_config", "copy_token"),
    "redis": (),
    "ros": (),
    "inbox": (),
    "openclaw": ("open_openclaw",),
}
_TONES = {Health.UP: Tone.SUCCESS, Health.DOWN: Tone.DANGER}


class Way(QWidget):
    def __init__(self, appearance: Appearance, preferences: Preferences, name: str) -> None:
        super().__init__()
        self.form = TableForm(appearance, preferences, name)
        self.health = Label(appearance, "connections.health.off", "pill")
        self.health.setFixedHeight(22)
        self.caution = Label(appearance, f"connections.{name}.enabled_hint", "hint", wrap=True)
        self.detail = PhraseLabel(appearance, "hint")
        self.buttons = {deed: Button(appearance, f"connections.{deed}") for deed in WAYS[name]}
        self.said = PhraseLabel(appearance, "hint")
        self.trust = Switch(appearance, "connections.trust", "connections.trust_hint")
        self.trust_ends = PhraseLabel(appearance, "hint")
        self.setLayout(
            column(
                Label(appearance, f"connections.{name}.about", "hint", wrap=True),
                row(self.form.fields["enabled"], STRETCH, self.health),
                self.caution,
                self.detail,
                self.form,
                row(*self.buttons.values(), STRETCH),
                self.said,
                row(self.trust, STRETCH),
                self.trust_ends,
                spacing=10,
            )
        )

    def show_standing(self, standing: Standing | None) -> None:
        self.health.setVisible(standing is not None)
        self.caution.setVisible(standing is None or standing.detail is None)
        if standing is not None:
            self.health.set_key(f"connections.health.{standing.health}")
            restyle(self.health, "tone", _TONES.get(standing.health, Tone.MUTED))
            self.detail.show_phrase(standing.detail)
            restyle(self.detail, "problem", standing.health is Health.DOWN)

    def show_trust(self, until: datetime | None) -> None:
        with QSignalBlocker(self.trust):
            self.trust.setChecked(until is not None)
        when = until and f"{until.astimezone():%Y-%m-%d %H:%M}"
        self.trust_ends.show_phrase(Phrase("ui.connections.trust_ends", when=when) if when else None)


class ConnectionsPage(QWidget):
    """A way's form is built when it is first shown."""

    shown = Signal()
    deed_wanted = Signal(str, str)  # the way, and the deed
    trust_changed = Signal(str, bool)
    password_given = Signal(str)  # Redis's; empty to forget it

    def __init__(self, appearance: Appearance, preferences: Preferences) -> None:
        super().__init__()
        self._appearance, self._preferences = appearance, preferences
        self.ways: dict[str, Way] = {}
        self._current = next(iter(WAYS))
        self.choice = Segments(appearance, "connections.way", tuple(WAYS), self._current)
        self.choice.chosen.connect(self._show_way)
        about = Label(appearance, "connections.about", "hint", wrap=True)
        self._column = column(about, row(self.choice, STRETCH), spacing=12)
        self.setLayout(self._column)

    def show_standings(self, standings: Mapping[str, Standing]) -> None:
        for name, way in self.ways.items():
            way.show_standing(standings.get(name))

    def showEvent(self, event: QShowEvent) -> None:
        self._show_way(self._current)

    def _show_way(self, name: str) -> None:
        self._current = name
        if name not in self.ways:
            self._add_way(name)
        for each, way in self.ways.items():
            way.setVisible(each == name)
        self.shown.emit()

    def _add_way(self, name: str) -> None:
        self.ways[name] = way = Way(self._appearance, self._preferences, name)
        way.trust.toggled.connect(lambda is_on: self.trust_changed.emit(name, is_on))
        for deed, button in way.buttons.items():
            button.clicked.connect(lambda _=False, deed=deed: self.deed_wanted.emit(name, deed))
        if way.form.password is not None:
            way.form.password.given.connect(self.password_given)
        self._column.addWidget(way)
