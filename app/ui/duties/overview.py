"""The panel's first page: the gate, and the list of duties."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from app.ui.controls import (
    STRETCH,
    Button,
    IconButton,
    Label,
    Switch,
    column,
    framed,
    restyle,
    row,
    shortened,
)
from app.ui.duties.listing import DutyList
from app.ui.duties.parts import Problem, WordedChoice
from app.ui.fields import TextField
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from scheduler.duty import State

ALL, APPROVED = "all", "approved"
_LONGEST_QUOTE = 40  # characters


class GateBox(QFrame):
    """The switches that hold back what is unprompted, and how much of its allowance is used."""

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setObjectName("gate")
        self.do_not_disturb = Switch(
            appearance, "duties.gate.do_not_disturb", "duties.gate.do_not_disturb_hint"
        )
        self.pause_watching = Switch(
            appearance, "duties.gate.pause_watching", "duties.gate.pause_watching_hint"
        )
        self.interruptions = Label(appearance, "duties.gate.unknown", "smallPrint")
        self.model_calls = Label(appearance, "duties.gate.unknown", "smallPrint")
        use = QGridLayout()
        use.setVerticalSpacing(0)
        use.setContentsMargins(5, 0, 5, 0)
        figures = {"interruptions": self.interruptions, "model_calls": self.model_calls}
        for line, (name, figure) in enumerate(figures.items()):
            use.addWidget(Label(appearance, f"duties.gate.{name}", "hint"), line, 0)
            use.addWidget(figure, line, 1, Qt.AlignmentFlag.AlignRight)
        switches = row(self.do_not_disturb, STRETCH, self.pause_watching, spacing=0)
        self.setLayout(column(switches, use, spacing=0, margins=(5, 4, 5, 6)))

    def show_use(self, interruptions: tuple[int, int], model_calls: tuple[int, int]) -> None:
        """Each is what has been used, and the most that may be."""
        for label, (used, most) in ((self.interruptions, interruptions), (self.model_calls, model_calls)):
            label.set_key("duties.gate.use", used=used, most=most)
            restyle(label, "tone", Tone.WARNING if used >= most > 0 else Tone.TEXT)


class Overview(QWidget):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.gate = GateBox(appearance)
        self.search = TextField(appearance, "duties.search", "duties.search")
        self.filter = WordedChoice(
            appearance, "duties.filter.name", "duties.filter.{}", (ALL, *State, APPROVED)
        )
        self.filter.setFixedWidth(116)
        self.new_button = IconButton(appearance, "duties.new", "plus", "square", tone=Tone.ACCENT)
        self.list = DutyList(appearance)
        self.empty_title = Label(appearance, "duties.empty", "strong", wrap=True)
        self._empty_hint = Label(appearance, "duties.empty_hint", "muted", wrap=True)
        for label in (self.empty_title, self._empty_hint):
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.empty = framed(
            column(STRETCH, self.empty_title, self._empty_hint, STRETCH, margins=(20, 0, 20, 0))
        )
        self.empty.setMinimumHeight(1)  # it gives way in a low window
        self.problem = Problem(appearance)
        self._deleted = Label(appearance, "duties.gone", "smallPrint", wrap=True)
        self.undo_button = Button(appearance, "duties.undo", "quiet", icon="reset")
        self.dismiss_button = IconButton(appearance, "notice.dismiss", "close", "small")
        undo = row(self._deleted, self.undo_button, self.dismiss_button, spacing=2, margins=(10, 3, 6, 3))
        self.undo_bar = framed(undo, "well")

        tools = row(self.search, self.filter, self.new_button, spacing=6)
        layout = column(self.gate, tools, self.list, self.empty, self.problem, self.undo_bar, spacing=6)
        layout.setContentsMargins(8, 0, 8, 0)
        layout.setStretchFactor(self.list, 1)
        layout.setStretchFactor(self.empty, 1)
        self.setLayout(layout)
        self.show_deleted(None)
        within = Qt.ShortcutContext.WidgetWithChildrenShortcut
        QShortcut(QKeySequence("Ctrl+F"), self, context=within).activated.connect(self.search.setFocus)
        QShortcut(QKeySequence("Ctrl+Z"), self, context=within).activated.connect(self.undo_button.click)

    def show_emptiness(self, key: str | None) -> None:
        """`key` names the words that say why there is little or nothing to list."""
        self.empty.setVisible(key is not None)
        if key is not None:
            self.empty_title.set_key(f"duties.{key}")
            self._empty_hint.set_key(f"duties.{key}_hint")

    def show_deleted(self, title: str | None) -> None:
        self.undo_bar.setVisible(title is not None)
        if title is not None:
            self._deleted.set_key("duties.deleted", title=shortened(title, _LONGEST_QUOTE))
