"""A task and its steps, kept up to date while it runs."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from app.core.events import Progress, StepCard, TaskCard
from app.ui.chat.messages import AVATAR, AVATAR_GAP
from app.ui.controls import (
    Glyph,
    IconButton,
    Label,
    PhraseLabel,
    PlainLabel,
    column,
    discard,
    framed,
    restyle,
    row,
)
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from robot.phrase import Phrase

LIVE = (Progress.PLANNING, Progress.PENDING, Progress.WAITING, Progress.RUNNING, Progress.PAUSED)
_TONES = {
    Progress.PLANNING: Tone.ACCENT,
    Progress.PENDING: Tone.MUTED,
    Progress.WAITING: Tone.WARNING,
    Progress.RUNNING: Tone.ACCENT,
    Progress.PAUSED: Tone.WARNING,
    Progress.DONE: Tone.SUCCESS,
    Progress.FAILED: Tone.DANGER,
    Progress.CANCELLED: Tone.MUTED,
    Progress.PREVIEWED: Tone.ACCENT,
}


class StepRow(QWidget):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self.step: StepCard | None = None
        self._mark = Glyph(appearance, "step-pending")
        self.label = PlainLabel(wrap=True)
        self.setLayout(row(self._mark, self.label))

    def show_step(self, step: StepCard) -> None:
        if step == self.step:
            return
        self.step = step
        self._mark.set_icon(f"step-{step.progress}", _TONES[step.progress])
        self.label.setText(step.label)
        state = self._appearance.text(f"progress.{step.progress}")
        self.label.setAccessibleName(f"{step.label}: {state}")
        self._mark.setToolTip(state)
        is_idle = step.progress in (Progress.PENDING, Progress.CANCELLED)
        restyle(self.label, "tone", Tone.MUTED if is_idle else Tone.TEXT)


class TaskCardView(QWidget):
    cancel_wanted = Signal(int)  # the card's id

    def __init__(self, appearance: Appearance, card: TaskCard) -> None:
        super().__init__()
        self._appearance = appearance
        self.title = PlainLabel(style="strong", wrap=True)
        self.state = Label(appearance, f"progress.{card.progress}", "pill")
        self.state.setFixedHeight(22)
        self.cancel_button = IconButton(appearance, "tasks.cancel", "close", "small")
        self.cancel_button.clicked.connect(lambda: self.cancel_wanted.emit(self.card.id))
        self.steps: list[StepRow] = []
        self._step_list = column(spacing=6)
        self._bar = QProgressBar(textVisible=False)
        heading = row(self.title, self.state, self.cancel_button, spacing=6)
        content = column(heading, self._step_list, self._bar, margins=(12, 10, 12, 12))
        if card.origin.is_remote:
            sender = PhraseLabel(appearance, "hint")
            content.insertWidget(0, sender)
            sender.show_phrase(Phrase("ui.connections.card", origin=card.origin.phrase))
        self.setLayout(row(framed(content, "task"), margins=(AVATAR + AVATAR_GAP, 0, 0, 0)))
        self.show_card(card)

    def show_card(self, card: TaskCard) -> None:
        self.card = card
        self.title.setText(card.title[:1].upper() + card.title[1:])
        self.state.set_key(f"progress.{card.progress}")
        restyle(self.state, "tone", _TONES[card.progress])
        self.cancel_button.setVisible(card.progress in LIVE)
        self.cancel_button.setAccessibleDescription(card.title)
        self._show_steps(card.steps)
        self._bar.setAccessibleName(card.title)
        self._bar.setVisible(card.progress is Progress.RUNNING and bool(card.steps))
        # The step under way counts as half.
        halves = {Progress.DONE: 2, Progress.RUNNING: 1}
        self._bar.setMaximum(max(2 * len(card.steps), 1))
        self._bar.setValue(sum(halves.get(step.progress, 0) for step in card.steps))

    def _show_steps(self, steps: tuple[StepCard, ...]) -> None:
        while len(self.steps) > len(steps):
            discard(self.steps.pop())
        while len(self.steps) < len(steps):
            self.steps.append(StepRow(self._appearance))
            self._step_list.addWidget(self.steps[-1])
        for view, step in zip(self.steps, steps, strict=True):
            view.show_step(step)
