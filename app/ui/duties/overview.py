"""The panel's first page: the gate, and the list of duties."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from app.ui.controls import STRETCH, IconButton, Label, Switch, column, restyle, row
from app.ui.duties.listing import DutyList
from app.ui.duties.parts import EmptyNote, Problem, WordedChoice
from app.ui.duties.undo import UndoBar
from app.ui.fields import TextField
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from scheduler.duty import State

ALL, APPROVED = "all", "approved"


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
        self.empty = EmptyNote(appearance, "duties.empty")
        self.problem = Problem(appearance)
        self.undo = UndoBar(appearance, self)

        tools = row(self.search, self.filter, self.new_button, spacing=6)
        layout = column(self.gate, tools, self.list, self.empty, self.problem, self.undo, spacing=6)
        layout.setContentsMargins(8, 0, 8, 0)
        layout.setStretchFactor(self.list, 1)
        layout.setStretchFactor(self.empty, 1)
        self.setLayout(layout)
        within = Qt.ShortcutContext.WidgetWithChildrenShortcut
        QShortcut(QKeySequence("Ctrl+F"), self, context=within).activated.connect(self.search.setFocus)

    def show_emptiness(self, key: str | None) -> None:
        """`key` names the words that say why there is little or nothing to list."""
        self.empty.setVisible(key is not None)
        if key is not None:
            self.empty.set_key(f"duties.{key}")
