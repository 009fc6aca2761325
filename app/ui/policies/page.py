"""The Policies page: the registered checkpoints, and a form for another."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from app.core.policies.registration import Registration
from app.core.wording import Wording
from app.ui.controls import Button, Label, PhraseLabel, PlainLabel, column, discard, plain_tip, row
from app.ui.look.appearance import Appearance
from app.ui.policies.form import PolicyForm
from robot.phrase import Phrase


class PolicyRow(QFrame):
    def __init__(self, appearance: Appearance, policy: Registration) -> None:
        super().__init__()
        self.setObjectName("well")
        self.check_button = Button(appearance, "policies.check")
        self.remove_button = Button(appearance, "policies.remove")
        name, summary = PlainLabel(policy.name, "strong", wrap=True), PhraseLabel(appearance, "hint")
        words = column(name, summary, spacing=2)
        self.setLayout(row(words, self.check_button, self.remove_button, margins=(12, 10, 12, 10)))
        summary.show_phrase(policy.summary)
        self.setToolTip(plain_tip(str(policy.checkpoint)))
        for button in (self.check_button, self.remove_button):
            button.setAccessibleDescription(policy.name)


class PoliciesPage(QWidget):
    shown = Signal()
    check_wanted = Signal(str)  # a policy's name
    removal_wanted = Signal(str)

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self.form = PolicyForm(appearance)
        self.cancel_button = Button(appearance, "policies.cancel")
        self.outcome = PlainLabel(wrap=True)
        self.problem = PhraseLabel(appearance, "problem")
        self.rows: dict[str, PolicyRow] = {}
        self._outcome: Sequence[Phrase] = ()
        self._list = column(spacing=6)
        intro = Label(appearance, "policies.intro", "hint", wrap=True)
        state = row(column(self.outcome, self.problem), self.cancel_button)
        self.setLayout(column(intro, self._list, state, self.form, spacing=10))
        for label in (self.outcome, self.problem):  # or a long path would widen the page
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.show_state()
        appearance.language_changed.connect(self._translate)

    def show_policies(self, policies: Sequence[Registration]) -> None:
        while self.rows:
            self._list.removeWidget(old := self.rows.popitem()[1])
            discard(old)
        for policy in policies:
            self.rows[policy.name] = new = PolicyRow(self._appearance, policy)
            new.check_button.clicked.connect(lambda _=False, name=policy.name: self.check_wanted.emit(name))
            new.remove_button.clicked.connect(
                lambda _=False, name=policy.name: self.removal_wanted.emit(name)
            )
            self._list.addWidget(new)

    def show_state(
        self, outcome: Sequence[Phrase] = (), problem: Phrase | None = None, *, is_loading: bool = False
    ) -> None:
        self._outcome = (Phrase("ui.policies.loading"),) if is_loading else outcome
        self.outcome.setVisible(bool(self._outcome))
        self.problem.show_phrase(problem)
        self.cancel_button.setVisible(is_loading)
        for part in (self.form, *self.rows.values()):
            part.setEnabled(not is_loading)
        if is_loading:
            self.cancel_button.setFocus()  # which also scrolls to where the outcome will be
        self._translate()

    def showEvent(self, event: QShowEvent) -> None:
        self.shown.emit()

    def _translate(self) -> None:
        self.outcome.setText(Wording(self._appearance.language).say(*self._outcome))
