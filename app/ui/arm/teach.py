"""The page of named poses and recorded movements."""

from __future__ import annotations

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from app.ui.arm.parts import DeedButton, object_to
from app.ui.arm.situation import Deed, Situation
from app.ui.controls import Button, IconButton, Label, PhraseLabel, column, framed, row
from app.ui.duties.parts import section
from app.ui.fields import TextField
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from robot.phrase import Phrase

_NAME = Qt.ItemDataRole.UserRole  # as it is saved; the text may be a new name that is yet to be accepted
_ROW_HEIGHT, _MOST_ROWS = 28, 4  # px; more are scrolled


class Shelf(QWidget):
    """Named things that can be run, renamed and deleted. `key` names the table of its words."""

    run_wanted = Signal(str)
    rename_wanted = Signal(str, str)
    delete_wanted = Signal(str)

    def __init__(self, appearance: Appearance, key: str) -> None:
        super().__init__()
        self._appearance, self._key = appearance, key
        self._shown: dict[str, str] = {}
        self.list = QTreeWidget(columnCount=2)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setObjectName("shelf")
        self.list.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.run_button = Button(appearance, f"{key}.run", "compact", icon="play", tone=Tone.ACCENT)
        self.rename_button = IconButton(appearance, f"{key}.rename", "item-edit", "square")
        self.delete_button = IconButton(appearance, f"{key}.delete", "trash", "square")
        buttons = row(self.run_button, self.rename_button, self.delete_button, spacing=6)
        self.objection = PhraseLabel(appearance, "hint")
        self.setLayout(column(self.list, buttons, self.objection, spacing=5))
        self.hide()

        self.run_button.clicked.connect(lambda: self.run_wanted.emit(self._current))
        self.rename_button.clicked.connect(
            lambda: self.list.edit(self.list.currentIndex().siblingAtColumn(0))
        )
        self.delete_button.clicked.connect(lambda: self.delete_wanted.emit(self._current))
        self.list.itemChanged.connect(self._rename)
        for keys, button in (("F2", self.rename_button), ("Del", self.delete_button)):
            shortcut = QShortcut(QKeySequence(keys), self.list)
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
            shortcut.activated.connect(button.click)

    def show_entries(self, entries: Mapping[str, str], objection: Phrase | None) -> None:
        """Names, each with a remark. A new one becomes the current one."""
        object_to(self.run_button, objection, self._appearance)
        self.objection.show_phrase(objection)
        self.list.setAccessibleName(self._appearance.text(f"{self._key}.name"))
        if entries == self._shown:
            return
        new = [name for name in entries if name not in self._shown]
        current = new[0] if new else self._current
        self._shown = dict(entries)
        self.list.clear()
        for name, remark in entries.items():
            item = QTreeWidgetItem([name, remark])
            item.setData(0, _NAME, name)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            self.list.addTopLevelItem(item)
            if name == current or self.list.topLevelItemCount() == 1:
                self.list.setCurrentItem(item)
        self.list.setFixedHeight(_ROW_HEIGHT * min(len(entries), _MOST_ROWS) + 2 * self.list.frameWidth())
        self.setVisible(bool(entries))

    @property
    def _current(self) -> str:
        return str(self.list.currentIndex().siblingAtColumn(0).data(_NAME))

    def _rename(self, item: QTreeWidgetItem) -> None:
        name, typed = item.data(0, _NAME), item.text(0)
        if typed != name:
            item.setText(0, name)
            self.rename_wanted.emit(name, typed)


class TeachPage(QWidget):
    deed_wanted = Signal(object)  # a Deed

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self.hint = Label(appearance, "arm.teach.simulated", "hint", wrap=True)
        self.deeds = {deed: DeedButton(appearance, deed) for deed in (Deed.GO_LIMP, Deed.HOLD)}
        guiding = row(*self.deeds.values())
        for button in self.deeds.values():
            button.wanted.connect(self.deed_wanted)
            guiding.setStretchFactor(button, 1)
        self._guiding = framed(guiding)

        self.pose_name = TextField(appearance, "arm.poses.field", "arm.poses.field")
        self.save_button = Button(appearance, "arm.poses.save", "compact", icon="save")
        self.pose_name.returnPressed.connect(self.save_button.click)
        self.poses = Shelf(appearance, "arm.poses")

        self.recording_name = TextField(appearance, "arm.recordings.field", "arm.recordings.field")
        self.record_button = Button(appearance, "arm.recordings.start", "compact", icon="record")
        self.recording_name.returnPressed.connect(self.record_button.click)
        self._starting = framed(row(self.recording_name, self.record_button, spacing=6))
        self.elapsed = PhraseLabel(appearance, "smallPrint")
        self.finish_button = Button(appearance, "arm.recordings.finish", "compact", icon="check")
        self.discard_button = IconButton(appearance, "arm.recordings.discard", "trash", "square")
        self._recording = framed(row(self.elapsed, self.finish_button, self.discard_button, spacing=6))
        self.recordings = Shelf(appearance, "arm.recordings")

        saving = row(self.pose_name, self.save_button, spacing=6)
        self.setLayout(
            column(
                self.hint,
                self._guiding,
                section(appearance, "arm.poses.name", saving, self.poses),
                section(appearance, "arm.recordings.name", self._starting, self._recording, self.recordings),
                spacing=12,
            )
        )

    def show_situation(self, situation: Situation) -> None:
        manual, objection = situation.manual, situation.objection_to_moving
        self.hint.set_key("arm.teach.real" if situation.status else "arm.teach.simulated")
        self._guiding.setVisible(situation.status is not None)
        for button in self.deeds.values():
            button.show_situation(situation)
        self.poses.show_entries(dict.fromkeys(manual.poses, ""), objection)
        lengths = {each.name: self._length(each.seconds) for each in manual.recordings}
        self.recordings.show_entries(lengths, objection)
        self._show_recording(manual.recording_seconds)

    def _show_recording(self, seconds: float | None) -> None:
        had_focus = self._starting.isAncestorOf(self.focusWidget() or self)
        self._starting.setVisible(seconds is None)
        self._recording.setVisible(seconds is not None)
        if seconds is not None:
            self.elapsed.show_phrase(Phrase("ui.arm.recordings.elapsed", seconds=int(seconds)))
            if had_focus:
                self.finish_button.setFocus()

    def _length(self, seconds: float) -> str:
        return self._appearance.text("timeline.seconds", number=f"{seconds:.1f}")
