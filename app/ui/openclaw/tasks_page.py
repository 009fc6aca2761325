"""Giving OpenClaw a task or an errand, and reading what came of it."""

from __future__ import annotations

from PySide6.QtWidgets import QApplication, QLayout

from app.core.origin import Origin
from app.gateways.openclaw.client import Said
from app.gateways.openclaw.errand import MINUTES, TURNS, Bounds
from app.gateways.openclaw.installation import Stage
from app.gateways.openclaw.tasks import Kind, OpenClawTask, State
from app.ui.controls import STRETCH, Button, IconButton, Label, Switch, column, framed, row
from app.ui.dialogs.settings_fields import Setting, SettingNumber
from app.ui.duties.parts import Badge, EmptyNote, Line
from app.ui.fields import NumberField
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.openclaw.page import Context, Page, Shelf, TextBox

_LOOKS = {
    State.RUNNING: ("step-running", Tone.ACCENT),
    State.ANSWERED: ("chat", Tone.SUCCESS),
    State.FAILED: ("step-failed", Tone.DANGER),
    State.CANCELLED: ("step-cancelled", Tone.MUTED),
    State.INTERRUPTED: ("warning", Tone.WARNING),
}
_ROLES = ("user", "assistant")
_LONGEST_TITLE = 80  # characters


def transcript(appearance: Appearance, history: list[Said]) -> str:
    def speaker(said: Said) -> str:
        return appearance.text(f"openclaw.role.{said.role if said.role in _ROLES else 'other'}")

    return "\n\n".join(f"{speaker(said)}\n{said.text}" for said in history)


class _WorkPage(Page):
    needs = tuple(stage for stage in Stage if stage is not Stage.OFF)  # old reports can be read without it
    kind: Kind

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        appearance, key = self.appearance, f"openclaw.{self.kind}"
        self._history: tuple[str, list[Said]] | None = None  # of the task with this id
        self.field = TextBox(appearance, f"{key}.field", lines_to_write=3)
        self.field.textChanged.connect(self.refresh)
        self.send = Button(appearance, f"{key}.send", "primary")
        self._not_running = Label(appearance, "openclaw.start_first", "hint", wrap=True)
        self.shelf = Shelf(appearance, f"openclaw.page.{self.kind}")
        self.shelf.currentRowChanged.connect(self.refresh)
        self.badge, self.when, self.problem = Badge(), Line("hint"), Line("smallPrint")
        self.reading = TextBox(appearance, "openclaw.reply")
        self.cancel = Button(appearance, "openclaw.cancel_task")
        self.cancel.clicked.connect(lambda: self.attempt(self.openclaw.work.cancel(self.shelf.chosen or "")))
        self.history = Button(appearance, "openclaw.history")
        self.history.clicked.connect(self._toggle_history)
        self.copy = IconButton(appearance, "openclaw.copy", "copy")
        self.copy.clicked.connect(lambda: QApplication.clipboard().setText(self.reading.toPlainText()))
        self.forget = IconButton(appearance, "openclaw.forget", "trash")
        self.forget.clicked.connect(lambda: self.openclaw.work.forget(self.shelf.chosen or ""))
        self._empty = EmptyNote(appearance, f"{key}.none")

    def _lay_out(self, options: QLayout) -> None:
        heading = row(self.badge, STRETCH, self.cancel, self.history, self.copy, self.forget, spacing=6)
        caution = Label(self.appearance, "openclaw.unchecked", "hint", wrap=True)
        details = column(heading, self.when, self.problem, self.reading, caution, spacing=6)
        self._listing = framed(row(self.shelf, details, spacing=12))
        layout = column(self.field, row(options, STRETCH, self.send), self._not_running, 4)
        layout.addWidget(self._listing, 1)
        layout.addWidget(self._empty, 1)
        self.setLayout(layout)

    @property
    def chosen(self) -> OpenClawTask | None:
        return self.openclaw.work.tasks[self.shelf.chosen] if self.shelf.chosen else None

    def refresh(self) -> None:
        self._list()
        is_running = self.openclaw.status.stage is Stage.RUNNING
        self.send.setEnabled(is_running and not self.is_waiting and bool(self.field.toPlainText().strip()))
        self.history.setEnabled(is_running and not self.is_waiting)
        self._not_running.setVisible(not is_running)
        task = self.chosen
        self._listing.setVisible(task is not None)
        self._empty.setVisible(task is None)
        if task is not None:
            self._show(task)

    def _list(self, chosen: str | None = None) -> None:
        tasks = (task for task in self.openclaw.work.tasks.all if task.kind is self.kind)
        rows = {
            task.id: (" ".join(task.text.split())[:_LONGEST_TITLE], *_LOOKS[task.state]) for task in tasks
        }
        self.shelf.show_rows(rows, chosen)

    def _show(self, task: OpenClawTask) -> None:
        text, is_running = self.appearance.text, task.state is State.RUNNING
        self.badge.show_text(text(f"openclaw.state.{task.state}"), _LOOKS[task.state][1])
        started = f"{task.started_at.astimezone():%Y-%m-%d %H:%M}"
        self.when.show_text(
            text(f"openclaw.{self.kind}.when", time=started, origin=task.origin.phrase, turns=task.turns)
        )
        is_partial = task.state in (State.CANCELLED, State.INTERRUPTED)
        if is_partial:
            self.problem.show_text(text(f"openclaw.state.{task.state}_hint"), Tone.MUTED)
        else:
            self.problem.show_text(task.problem, Tone.DANGER)
        self.cancel.setVisible(is_running)
        self.forget.setVisible(not is_running)
        if self._history is not None and self._history[0] == task.id:
            self.history.set_key("openclaw.back_to_reply")
            self.reading.show_text(transcript(self.appearance, self._history[1]))
            return
        self.history.set_key("openclaw.history")
        parts = [f"{text('openclaw.role.user')}\n{task.text}"]
        if task.reply:
            heading = f"{self.kind}.reply" if task.state is State.ANSWERED else "notes"
            parts.insert(0, f"{text(f'openclaw.{heading}')}\n{task.reply}")
        self.reading.show_text("\n\n".join(parts))

    def _toggle_history(self) -> None:
        task_id = self.shelf.chosen or ""

        def keep(history: list[Said]) -> None:
            self._history = task_id, history

        if self._history is not None and self._history[0] == task_id:
            self._history = None
            self.refresh()
        else:
            self.attempt(self.openclaw.work.history(task_id), keep)

    def _on_launch(self, task: OpenClawTask) -> None:
        self.field.clear()
        self._list(task.id)


class TasksPage(_WorkPage):
    kind = Kind.TASK

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        appearance = self.appearance
        self.follow = Switch(appearance, "openclaw.follow", "openclaw.follow_hint")
        minutes = SettingNumber(
            appearance, "openclaw.minutes", Setting(context.preferences, "openclaw", "task_minutes")
        )
        self.send.clicked.connect(self._send)
        self._lay_out(row(Label(appearance, "openclaw.minutes", "muted"), minutes, 8, self.follow))

    def refresh(self) -> None:
        super().refresh()
        task = self.chosen
        can_follow = task is not None and task.state is not State.RUNNING
        self.follow.setEnabled(can_follow)
        self.follow.setChecked(can_follow and self.follow.isChecked())

    def _send(self) -> None:
        follows = self.shelf.chosen if self.follow.isChecked() else None
        self.attempt(
            self.openclaw.work.delegate(self.field.toPlainText(), Origin.PERSON, follows), self._on_launch
        )


class ErrandsPage(_WorkPage):
    kind = Kind.ERRAND

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        options = row()
        self.minutes = self._add_number(options, "openclaw.minutes", MINUTES, Bounds.minutes)
        self.turns = self._add_number(options, "openclaw.turns", TURNS, Bounds.turns)
        self.send.clicked.connect(self._send)
        self._lay_out(options)

    def _add_number(self, options: QLayout, key: str, allowed: range, value: int) -> NumberField:
        field = NumberField(self.appearance, key, (allowed[0], allowed[-1]), decimals=0)
        field.setFixedWidth(80)
        field.setValue(value)
        options.addWidget(Label(self.appearance, key, "muted"))
        options.addWidget(field)
        return field

    def _send(self) -> None:
        topic, bounds = (
            self.field.toPlainText(),
            Bounds(round(self.minutes.value()), round(self.turns.value())),
        )
        self.attempt(self.openclaw.work.send_on_errand(topic, bounds, Origin.PERSON), self._on_launch)
