"""The page that says which part of which monitor is watched, and what is left out."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from app.ui.controls import Button, IconButton, Label, PhraseLabel, column, discard, framed, row
from app.ui.duties.parts import Line, section
from app.ui.fields import Choice, TextField
from app.ui.look.appearance import Appearance
from app.ui.watching.page import Page
from app.ui.watching.preview import Preview

KEY = "watching.scope"
_LONGEST_NAME = 200  # characters


class Removables(QWidget):
    """A few lines, each with a button that removes it."""

    remove_wanted = Signal(int)  # its place

    def __init__(self, appearance: Appearance, empty_key: str, remove_key: str) -> None:
        super().__init__()
        self._appearance, self._remove_key = appearance, remove_key
        self.texts: Sequence[str] = ()
        self.buttons: list[IconButton] = []
        self._rows: list[QWidget] = []
        self._empty = Label(appearance, empty_key, "hint", wrap=True)
        self._column = column(self._empty, spacing=3)
        self.setLayout(self._column)

    def show_texts(self, texts: Sequence[str]) -> None:
        if texts == self.texts:
            return
        for each in self._rows:
            discard(each)
        self.texts, self.buttons, self._rows = texts, [], []
        for place, text in enumerate(texts):
            self._add_row(place, text)
        self._empty.setVisible(not texts)

    def _add_row(self, place: int, text: str) -> None:
        line, button = Line("smallPrint"), IconButton(self._appearance, self._remove_key, "close", "small")
        self.buttons.append(button)
        self._rows.append(framed(row(line, button, margins=(8, 2, 2, 2)), "well"))
        self._column.addWidget(self._rows[-1])
        line.show_text(text)
        button.setAccessibleDescription(text)
        button.clicked.connect(lambda: self.remove_wanted.emit(place))


class ScopePage(Page):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__(appearance, "scope")
        self.monitor = Choice(appearance, f"{KEY}.monitor")
        self.preview = Preview(appearance)
        self.watch_button = Button(appearance, f"{KEY}.watch_area", "compact")
        self.exclude_button = Button(appearance, f"{KEY}.exclude_area", "compact")
        self.region = Removables(appearance, f"{KEY}.whole", f"{KEY}.watch_whole")
        self.areas = Removables(appearance, f"{KEY}.no_areas", f"{KEY}.remove")
        self.windows = Removables(appearance, f"{KEY}.no_windows", f"{KEY}.remove")
        self.window_name = TextField(appearance, f"{KEY}.window_name", f"{KEY}.window_name")
        self.window_name.setMaxLength(_LONGEST_NAME)
        self.add_button = IconButton(appearance, f"{KEY}.add_window", "plus", "square")
        self.pick_button = IconButton(appearance, f"{KEY}.pick_window", "window", "square")
        self.open_windows = QMenu(self.pick_button)
        self.windows_problem = PhraseLabel(appearance, "itemProblem")

        uses = row(self.watch_button, self.exclude_button, spacing=4)
        naming = row(self.window_name, self.add_button, self.pick_button, spacing=4)
        self._set_sections(
            column(self.monitor, self.preview, self.preview.area_fields, uses, spacing=6),
            section(appearance, f"{KEY}.region", self.region),
            section(appearance, f"{KEY}.areas", self.areas),
            section(appearance, f"{KEY}.windows", self.windows, naming, self.windows_problem),
        )
        self.window_name.returnPressed.connect(self.add_button.click)
        self.preview.area_fields.edited.connect(self._offer_uses)
        self._offer_uses()

    def _offer_uses(self) -> None:
        for button in (self.watch_button, self.exclude_button):
            button.setEnabled(self.preview.area_fields.area is not None)
