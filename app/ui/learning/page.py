"""The Skills page: learning a pick, and choosing among its versions."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from app.core.learning.versions import SCRIPTED, Version, describe, name_of
from app.core.wording import Wording
from app.ui.controls import STRETCH, Button, Label, PhraseLabel, PlainLabel, Switch, column, discard, row
from app.ui.look.appearance import Appearance
from robot.phrase import Phrase


class VersionRow(QFrame):
    def __init__(self, appearance: Appearance, number: int, facts: Sequence[Phrase]) -> None:
        super().__init__()
        self.setObjectName("well")
        self.use_button = Button(appearance, "skills.use")
        self.mark = Label(appearance, "skills.in_use", "strong")
        self._title = PhraseLabel(appearance, "strong")
        labels = [self._title, *(PhraseLabel(appearance, "hint") for _ in facts)]
        self.setLayout(row(column(*labels, spacing=2), self.mark, self.use_button, margins=(12, 10, 12, 10)))
        for label, phrase in zip(labels, (name_of(number), *facts), strict=True):
            label.show_phrase(phrase)
        self._translate()
        appearance.language_changed.connect(self._translate)

    def set_in_use(self, is_in_use: bool) -> None:
        self.mark.setVisible(is_in_use)
        self.use_button.setVisible(not is_in_use)

    def _translate(self) -> None:
        self.use_button.setAccessibleDescription(self._title.text())


class SkillsPage(QWidget):
    shown = Signal()
    use_wanted = Signal(int)  # a version's number

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self.learn_button = Button(appearance, "skills.learn", "primary")
        self.cancel_button = Button(appearance, "skills.cancel")
        self.roll_back_button = Button(appearance, "skills.roll_back")
        self.weekly = Switch(appearance, "skills.weekly", "skills.weekly_hint")
        self.state = Label(appearance, "skills.learn_hint", "hint", wrap=True)
        self.bar = QProgressBar(textVisible=False)
        self.outcome = PlainLabel(wrap=True)
        self.problem = PhraseLabel(appearance, "problem")
        self.rows: dict[int, VersionRow] = {}
        self._outcome: Sequence[Phrase] = ()
        self._list = column(spacing=6)
        self.setLayout(
            column(
                Label(appearance, "skills.intro", "hint", wrap=True),
                row(self.learn_button, self.cancel_button, self.state, spacing=12),
                *(self.bar, self.outcome, self.weekly),
                row(Label(appearance, "skills.versions", "strong"), STRETCH, self.roll_back_button),
                *(self.problem, self._list),
                spacing=10,
            )
        )
        self.show_lesson(None, ())
        appearance.language_changed.connect(self._translate)

    def show_lesson(self, percent: int | None, outcome: Sequence[Phrase]) -> None:
        had_focus = self.learn_button.hasFocus() or self.cancel_button.hasFocus()
        self.learn_button.setVisible(percent is None)
        self.cancel_button.setVisible(percent is not None)
        if had_focus:
            (self.learn_button if percent is None else self.cancel_button).setFocus()
        self.state.set_key("skills.learn_hint" if percent is None else "skills.percent", percent=percent)
        self.bar.setVisible(percent is not None)
        self.bar.setValue(percent or 0)
        self._outcome = outcome
        self.outcome.setVisible(bool(outcome))
        self._translate()

    def show_versions(self, versions: Sequence[Version], in_use: int) -> None:
        """The newest first."""
        facts: dict[int, tuple[Phrase, ...]] = {
            version.number: (describe(version.figures), version.origin) for version in versions
        }
        facts[SCRIPTED] = (Phrase("ui.skills.scripted_hint"),)
        for number in self.rows.keys() - facts.keys():
            self._list.removeWidget(self.rows[number])
            discard(self.rows.pop(number))
        for place, number in enumerate(facts):
            if number not in self.rows:
                self.rows[number] = new = VersionRow(self._appearance, number, facts[number])
                new.use_button.clicked.connect(lambda _=False, number=number: self.use_wanted.emit(number))
                self._list.insertWidget(place, new)
            self.rows[number].set_in_use(number == in_use)

    def showEvent(self, event: QShowEvent) -> None:
        self.shown.emit()

    def _translate(self) -> None:
        self.bar.setAccessibleName(self._appearance.text("skills.learn"))
        self.outcome.setText("\n".join(map(Wording(self._appearance.language).say, self._outcome)))
