"""Something that can be installed: what it is, how it stands, and the button that changes that."""

from __future__ import annotations

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QProgressBar

from app.extras.installation import Installation, Presence
from app.ui.controls import Button, PhraseLabel, column, row
from app.ui.look.appearance import Appearance
from robot.phrase import Phrase

_STEPS = 1000


class InstallRow(QFrame):
    """Several may show the same Installation."""

    def __init__(
        self,
        appearance: Appearance,
        installation: Installation,
        title: Phrase,
        purpose: Phrase,
        install_key: str = "extras.install",
    ) -> None:
        super().__init__()
        self.setObjectName("well")
        self._appearance, self._installation = appearance, installation
        self._title, about = PhraseLabel(appearance, "strong"), PhraseLabel(appearance, "hint")
        self.state = PhraseLabel(appearance, "smallPrint")
        self.problem = PhraseLabel(appearance, "problem")
        self.bar = QProgressBar(textVisible=False)
        self.install_button = Button(appearance, install_key, "primary")
        self.install_button.clicked.connect(installation.install)
        self.cancel_button = Button(appearance, "extras.cancel")
        self.cancel_button.clicked.connect(installation.cancel)
        self.remove_button = Button(appearance, "extras.remove")
        self.remove_button.clicked.connect(installation.remove)
        self._buttons = (self.install_button, self.cancel_button, self.remove_button)

        top = row(column(self._title, self.state, spacing=0), *self._buttons, spacing=12)
        self.setLayout(column(top, self.bar, self.problem, about, spacing=6, margins=(12, 10, 12, 10)))
        self._title.show_phrase(title)
        about.show_phrase(purpose)
        self.refresh()
        self._translate()
        installation.listeners.append(self.refresh)
        appearance.language_changed.connect(self._translate)

    def refresh(self) -> None:
        step, presence = self._installation.step, self._installation.subject.presence()
        had_focus = any(button.hasFocus() for button in self._buttons)
        self.state.show_phrase(step.phrase if step else Phrase(f"extras.presence.{presence}"))
        self.problem.show_phrase(self._installation.problem)
        self.install_button.setVisible(step is None and not presence.is_usable)
        self.cancel_button.setVisible(step is not None)
        self.remove_button.setVisible(step is None and presence is Presence.INSTALLED)
        self.bar.setVisible(step is not None)
        fraction = step.fraction if step else 0.0
        self.bar.setRange(0, 0 if fraction is None else _STEPS)
        self.bar.setValue(round((fraction or 0.0) * _STEPS))
        for button in self._buttons:
            if had_focus and not button.isHidden():
                button.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()  # the command line may have changed it

    def _translate(self) -> None:
        self.bar.setAccessibleName(self._appearance.text("extras.progress"))
        for button in self._buttons:
            button.setAccessibleDescription(self._title.text())
