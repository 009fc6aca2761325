"""The desk lab: a page of desks and experiments, and a page for the objects."""

from __future__ import annotations

from datetime import datetime
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QGridLayout, QLayout, QStackedWidget, QWidget

from app.core.lab import LARGEST_SEED, Setup, Snapshot, roll_seed
from app.core.trace import Trace
from app.core.wording import catalogue
from app.ui.arm.parts import Callout
from app.ui.controls import STRETCH, Button, IconButton, Label, Part, column, framed, row, shortened
from app.ui.dialogs.chooser import Chooser
from app.ui.fields import NumberField, Segments, scrolling
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.side.editor import ObjectEditor
from robot.world.scene import RANDOM_SCENE, preset_names

_PAGES = ("desks", "objects")
_MARGINS = (11, 4, 11, 4)
_LONGEST_QUOTE = 90  # characters


def title_of(setup: Setup, appearance: Appearance) -> str:
    if setup.source is None:
        title = appearance.text("desk.replayed")
    elif f"ui.scenes.{setup.source}" in catalogue(appearance.language):
        title = appearance.text(f"scenes.{setup.source}", seed=setup.seed)
    else:
        title = Path(setup.source).stem
    return appearance.text("desk.edited", name=title) if setup.is_edited else title


class LabPanel(QWidget):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.segments = Segments(appearance, "lab.page", _PAGES, _PAGES[0])
        self.desks = DesksPage(appearance)
        self.editor = ObjectEditor(appearance)
        pages = QStackedWidget()
        for page in (self.desks, self.editor):
            pages.addWidget(scrolling(column(page, STRETCH, spacing=0, margins=_MARGINS)))
        self.segments.chosen.connect(lambda name: pages.setCurrentIndex(_PAGES.index(name)))
        self.note = Callout(appearance, "reason")  # on what the layout means to a real arm
        self.setLayout(column(column(self.segments, self.note, margins=(12, 0, 12, 0)), pages, spacing=6))


class DesksPage(QWidget):
    scene_chosen = Signal(str, int)  # a preset's name or a file's path, and a random desk's seed

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self._snapshot: Snapshot | None = None
        self._source: str | None = None
        self.presets = {name: Button(appearance, f"scenes.{name}", "compact") for name in preset_names()}
        self.seed = NumberField(appearance, "lab.seed_name", (0, LARGEST_SEED), decimals=0)
        self.seed_button = Button(appearance, "lab.use_seed", "compact")
        self.roll_button = IconButton(appearance, "lab.roll", "dice", "square")
        self.open_button = Button(appearance, "lab.open", "compact", icon="folder")
        self.save_button = Button(appearance, "lab.save", "compact", icon="save")
        self.saved = Label(appearance, "lab.save", "hint", wrap=True)
        self.snapshot_button = Button(appearance, "lab.snapshot", "compact", icon="camera")
        self.restore_button = Button(appearance, "lab.restore", "compact", icon="reset")
        self._snapshot_hint = Label(appearance, "lab.no_snapshot", "hint", wrap=True)
        self.again_button = Button(appearance, "lab.again", "compact", icon="play", tone=Tone.ACCENT)
        self.again_hint = Label(appearance, "lab.nothing_yet", "hint", wrap=True)
        self.matrix_button = Button(appearance, "lab.matrix", "compact", icon="grid")
        self.chooser = Chooser(appearance, self, QFileDialog.FileMode.ExistingFile)
        self.saver = Chooser(appearance, self, QFileDialog.FileMode.AnyFile)
        self.saver.setDefaultSuffix("json")
        self._lay_out()
        self._connect()
        self.saved.hide()
        self.restore_button.setEnabled(False)
        self.show_repeatable(None)
        self._translate()
        appearance.language_changed.connect(self._translate)

    def show_state(self, setup: Setup, snapshot: Snapshot | None) -> None:
        self._source = None if setup.is_edited else setup.source
        self._tick_preset()
        if setup.source == RANDOM_SCENE:
            self.seed.setValue(setup.seed)
        if snapshot is not self._snapshot:
            self._snapshot = snapshot
            self._snapshot_hint.set_key("lab.snapshot_taken", time=f"{datetime.now():%H:%M:%S}")
            self.restore_button.setEnabled(True)
        self.saved.hide()

    def show_saved(self, path: Path) -> None:
        self.saved.set_key("lab.saved", name=path.name)
        self.saved.show()

    def show_repeatable(self, trace: Trace | None) -> None:
        self.again_button.setEnabled(trace is not None)
        if trace is not None:
            sentence = shortened(" ".join(trace.text.split()), _LONGEST_QUOTE)
            self.again_hint.set_key("lab.again_hint", sentence=sentence)

    def _lay_out(self) -> None:
        presets = QGridLayout()
        presets.setSpacing(6)
        presets.setContentsMargins(0, 0, 0, 0)
        for index, button in enumerate(self.presets.values()):
            button.setCheckable(True)
            presets.addWidget(button, *divmod(index, 3))
        seed = row(Label(self._appearance, "lab.seed", "muted"), self.seed, spacing=6)
        seed.setStretchFactor(self.seed, 1)
        seed.addWidget(self.seed_button)
        seed.addWidget(self.roll_button)
        snapshots = row(self.snapshot_button, self.restore_button, spacing=6)
        sections = (
            self._section("presets", framed(presets, "presets")),
            self._section("random", seed),
            self._section("files", row(self.open_button, self.save_button, spacing=6), self.saved),
            self._section("snapshots", snapshots, self._snapshot_hint),
            self._section("experiments", self.again_button, self.again_hint, self.matrix_button),
        )
        self.setLayout(column(*sections, spacing=14))

    def _section(self, name: str, *parts: Part) -> QLayout:
        return column(Label(self._appearance, f"lab.section.{name}", "caption"), *parts, spacing=5)

    def _connect(self) -> None:
        for name, button in self.presets.items():
            button.clicked.connect(lambda _=False, name=name: self._choose_preset(name))
        self.seed.returnPressed.connect(self.seed_button.click)
        self.seed_button.clicked.connect(lambda: self.scene_chosen.emit(RANDOM_SCENE, int(self.seed.value())))
        self.roll_button.clicked.connect(lambda: self.scene_chosen.emit(RANDOM_SCENE, roll_seed()))
        self.open_button.clicked.connect(self.chooser.show)
        self.save_button.clicked.connect(self.saver.show)
        self.chooser.fileSelected.connect(lambda path: self.scene_chosen.emit(path, 0))

    def _choose_preset(self, name: str) -> None:
        self._tick_preset()  # the tick moves only once the desk has really changed
        self.scene_chosen.emit(name, 0)

    def _tick_preset(self) -> None:
        for name, button in self.presets.items():
            button.setChecked(name == self._source)

    def _translate(self) -> None:
        text = self._appearance.text
        for chooser, key in ((self.chooser, "lab.open_title"), (self.saver, "lab.save_title")):
            chooser.setWindowTitle(text(key))
            chooser.setNameFilters([text("lab.scene_files"), text("lab.all_files")])
