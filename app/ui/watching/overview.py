"""The panel's first page: the eyes with their switches, the rules, and the ways to the other pages."""

from __future__ import annotations

from PySide6.QtWidgets import QGridLayout, QWidget

from app.core.watching.reports import Status
from app.ui.controls import (
    STRETCH,
    Button,
    IconButton,
    Label,
    PhraseLabel,
    attach_menu,
    column,
    framed,
    restyle,
    row,
)
from app.ui.dialogs.settings_fields import Setting, SettingSwitch
from app.ui.duties.parts import EmptyNote, Problem
from app.ui.duties.undo import UndoBar
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.preferences import Preferences
from app.ui.watching.rule_list import RuleList
from robot.phrase import Phrase
from scheduler.triggers import Eye

_PAGES = {"scope": "window", "options": "settings", "metrics": "pulse", "sent": "globe"}  # with their icons
_TONES = {Status.WATCHING: Tone.SUCCESS, Status.STARTING: Tone.SUCCESS, Status.NO_RULE: Tone.MUTED}


class EyeBox(QWidget):
    def __init__(self, appearance: Appearance, preferences: Preferences, eye: Eye) -> None:
        super().__init__()
        self._eye = eye
        setting = Setting(preferences, eye, "watch")
        self.switch = SettingSwitch(appearance, f"watching.{eye}", f"watching.{eye}_privacy", setting)
        self.state = PhraseLabel(appearance, "smallPrint")
        self.state.setContentsMargins(5, 0, 0, 0)
        self.setLayout(column(self.switch, self.state, spacing=0))

    def show_state(self, status: Status, trouble: Phrase | None) -> None:
        """Trouble says more than any status, unless the eye sees all the same."""
        words = Phrase(f"ui.watching.status.{status}")
        if status is Status.OFF:
            words, tone = Phrase(f"ui.watching.{self._eye}_privacy"), Tone.MUTED
        elif trouble is None:
            tone = _TONES.get(status, Tone.WARNING)
        elif status is Status.WATCHING:
            words, tone = Phrase("ui.watching.status.troubled", trouble=trouble), Tone.WARNING
        else:
            words, tone = trouble, Tone.DANGER
        self.state.show_phrase(words)
        restyle(self.state, "tone", tone)


class Overview(QWidget):
    def __init__(self, appearance: Appearance, preferences: Preferences) -> None:
        super().__init__()
        self.eyes = {eye: EyeBox(appearance, preferences, eye) for eye in Eye}
        in_classic = Setting(preferences, "screen", "in_classic")
        self.in_classic = SettingSwitch(
            appearance, "watching.in_classic", "watching.in_classic_hint", in_classic
        )
        self.resume_button = Button(appearance, "modes.resume_watching", "compact", icon="play")
        self.presets_button = Button(appearance, "watching.presets", "compact", icon="idea")
        self.presets = attach_menu(self.presets_button)
        self.presets.setToolTipsVisible(True)
        self.new_button = IconButton(appearance, "watching.editor.new", "plus", "square", tone=Tone.ACCENT)
        self.list = RuleList(appearance)
        self.empty = EmptyNote(appearance, "watching.empty")
        self.problem = Problem(appearance)
        self.undo = UndoBar(appearance, self)
        self.page_buttons = {
            name: Button(appearance, f"watching.{name}.title", "quiet", icon=icon)
            for name, icon in _PAGES.items()
        }

        eyes = (self.eyes[Eye.SCREEN], self.in_classic, self.eyes[Eye.CAMERA], self.resume_button)
        gate = framed(column(*eyes, spacing=4, margins=(5, 4, 5, 6)), "gate")
        tools = row(5, Label(appearance, "watching.rules", "caption"), STRETCH, spacing=6)
        tools.addWidget(self.presets_button)
        tools.addWidget(self.new_button)
        pages = QGridLayout()
        pages.setSpacing(0)
        for place, button in enumerate(self.page_buttons.values()):
            pages.addWidget(button, *divmod(place, 2))
        parts = (gate, tools, self.list, self.empty, self.problem, self.undo, framed(row(), "rule"), pages)
        layout = column(*parts, spacing=6, margins=(8, 0, 8, 0))
        layout.setStretchFactor(self.list, 1)
        layout.setStretchFactor(self.empty, 1)
        self.setLayout(layout)
        self.setObjectName("watchingOverview")
