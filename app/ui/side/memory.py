"""What is remembered of the desk, as a tree, with how fresh each belief is."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QObject, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from app.core.companion import Companion
from app.core.remembering import Entry
from app.core.wording import Wording
from app.ui.controls import STRETCH, Button, Glyph, Label, column, framed, row
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.side.rows import Row, RowList
from robot.phrase import Phrase
from robot.planning.grounding.hidden import ago
from robot.world.recollection import Basis

_REFRESH_MS = 500
_DEEPEST = 5  # levels that are indented; a tower may have more
_LOOKS = {
    Basis.IN_SIGHT: ("eye", Tone.SUCCESS),
    Basis.SEEN: ("eye-off", Tone.ACCENT),
    Basis.INFERRED: ("idea", Tone.WARNING),
    Basis.TOLD: ("chat", Tone.MUTED),
    Basis.MISSING: ("question", Tone.DANGER),
}


class MemoryPanel(QWidget):
    entries_wanted = Signal()  # twice a second, and only while it is shown
    forget_wanted = Signal(str)  # an id
    forget_names_wanted = Signal(tuple)

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self._entries: Sequence[Entry] = ()
        self.tree = RowList(appearance, is_choice=True)
        self.forget_names_button = Button(appearance, "memory.forget_names", "compact", icon="close")
        self.forget_button = Button(appearance, "memory.forget", "compact", icon="trash")
        buttons = row(STRETCH, self.forget_names_button, self.forget_button, margins=(8, 0, 4, 0))
        hint = row(Label(appearance, "memory.hint", "hint", wrap=True), margins=(8, 0, 4, 0))
        self._content = framed(column(self.tree, framed(row(), "rule"), hint, buttons, spacing=6))
        self.empty = self._empty_state()
        self.setLayout(column(self._content, self.empty, margins=(6, 0, 6, 0)))

        self._timer = QTimer(self, interval=_REFRESH_MS)
        self._timer.timeout.connect(self.entries_wanted)
        self.tree.currentRowChanged.connect(self._offer_buttons)
        self.forget_button.clicked.connect(self._forget)
        self.forget_names_button.clicked.connect(self._forget_names)
        self._translate()
        appearance.language_changed.connect(self._translate)

    @property
    def chosen(self) -> Entry | None:
        index = self.tree.currentRow()
        return self._entries[index] if index >= 0 else None

    def show_entries(self, entries: Sequence[Entry]) -> None:
        chosen, ids = self.chosen, [entry.thing.id for entry in entries]
        self._entries, rows = entries, [self._row(entry) for entry in entries]
        with QSignalBlocker(self.tree):
            self.tree.update_rows(rows)
            index = ids.index(chosen.thing.id) if chosen and chosen.thing.id in ids else -1
            if index != self.tree.currentRow():
                self.tree.setCurrentRow(index)
        self._content.setVisible(bool(entries))
        self.empty.setVisible(not entries)
        self._offer_buttons()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._timer.start()
        self.entries_wanted.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._timer.stop()

    def _empty_state(self) -> QWidget:
        title = Label(self._appearance, "memory.empty", "strong", wrap=True)
        hint = Label(self._appearance, "memory.empty_hint", "muted", wrap=True)
        for label in (title, hint):
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        glyph = row(STRETCH, Glyph(self._appearance, "memory", Tone.ACCENT, 40), STRETCH)
        return framed(column(STRETCH, glyph, title, hint, STRETCH, margins=(20, 0, 20, 40)))

    def _row(self, entry: Entry) -> Row:
        thing, wording = entry.thing, Wording(self._appearance.language)
        color, kind = Phrase(f"language.color.{thing.color}"), Phrase(f"memory.kind.{thing.kind}")
        notes = [Phrase(f"ui.memory.basis.{entry.basis}", ago=ago(entry.age))]
        notes += [Phrase("ui.memory.unopened")] if entry.is_unopened else []
        notes += [Phrase("ui.memory.fragile")] if thing.fragile else []
        notes += [Phrase("ui.memory.called", name=name) for name in thing.names]
        return Row(
            *_LOOKS[entry.basis],
            wording.text("ui.memory.looks", color=color, kind=kind),
            wording.text(f"ui.memory.relation.{entry.relation}") if entry.relation else "",
            " · ".join(map(wording.say, notes)),
            depth=min(entry.depth, _DEEPEST),
        )

    def _offer_buttons(self) -> None:
        chosen = self.chosen
        self.forget_names_button.setEnabled(chosen is not None and bool(chosen.names))
        self.forget_button.setEnabled(chosen is not None and chosen.basis not in (Basis.IN_SIGHT, Basis.TOLD))

    def _forget(self) -> None:
        if self.chosen is not None:
            self.forget_wanted.emit(self.chosen.thing.id)

    def _forget_names(self) -> None:
        if self.chosen is not None:
            self.forget_names_wanted.emit(self.chosen.names)

    def _translate(self) -> None:
        self.tree.setAccessibleName(self._appearance.text("memory.tree"))
        self.forget_button.setToolTip(self._appearance.text("memory.forget_hint"))
        self.show_entries(self._entries)


class MemoryWiring(QObject):
    def __init__(self, panel: MemoryPanel, companion: Companion) -> None:
        super().__init__(panel)
        self._panel, self._memory = panel, companion.memory
        panel.entries_wanted.connect(self._refresh)
        panel.forget_wanted.connect(self._forget)
        panel.forget_names_wanted.connect(self._forget_names)

    def _refresh(self) -> None:
        self._panel.show_entries(self._memory.entries())

    def _forget(self, thing_id: str) -> None:
        self._memory.forget(thing_id)
        self._refresh()

    def _forget_names(self, names: Sequence[str]) -> None:
        for name in names:
            self._memory.forget_name(name)
        self._refresh()
