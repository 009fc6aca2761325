"""Waking OpenClaw, and running one of its tools without its model."""

from __future__ import annotations

from app.core.origin import Origin
from app.gateways.openclaw.client import Said
from app.gateways.openclaw.installation import Stage
from app.gateways.openclaw.text import read_arguments
from app.ui.controls import Button, Label, column, row
from app.ui.dialogs.settings_pages import setting
from app.ui.fields import TextField
from app.ui.openclaw.page import Context, Page, TextBox
from app.ui.openclaw.tasks_page import transcript


class ToolsPage(Page):
    needs = (Stage.RUNNING,)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        appearance, work = self.appearance, self.openclaw.work
        self.note = TextField(appearance, "openclaw.wake.name", "openclaw.wake.placeholder")
        self.wake = Button(appearance, "openclaw.wake.send")
        self.wake.clicked.connect(
            lambda: self.attempt(work.wake(self.note.text(), Origin.PERSON), self._on_wake)
        )
        self.history = Button(appearance, "openclaw.history")
        self.history.clicked.connect(lambda: self.attempt(work.history(), self._show_history))
        self.tool = TextField(appearance, "openclaw.tool.name", "openclaw.tool.placeholder")
        self.tool.setFixedWidth(190)
        self.arguments = TextField(
            appearance, "openclaw.tool.arguments", "openclaw.tool.arguments_placeholder"
        )
        self.invoke = Button(appearance, "openclaw.tool.run")
        self.output = TextBox(appearance, "openclaw.output")
        self.invoke.clicked.connect(lambda: self.attempt(self._invoke(), self.output.show_text))
        for field in (self.note, self.tool):
            field.textChanged.connect(self.refresh)
        waking = setting(appearance, "openclaw.wake", row(self.note, self.wake, self.history))
        invoking = setting(appearance, "openclaw.tool", row(self.tool, self.arguments, self.invoke))
        result = column(self.output, Label(appearance, "openclaw.unchecked", "hint", wrap=True), spacing=6)
        self.setLayout(column(waking, invoking, result, spacing=14))

    def refresh(self) -> None:
        self.wake.setEnabled(not self.is_waiting and bool(self.note.text().strip()))
        self.invoke.setEnabled(not self.is_waiting and bool(self.tool.text().strip()))
        self.history.setEnabled(not self.is_waiting)

    async def _invoke(self) -> str:
        self.output.show_text("")
        arguments = read_arguments(self.arguments.text())
        return await self.openclaw.work.invoke(self.tool.text().strip(), arguments, Origin.PERSON)

    def _on_wake(self, _: None) -> None:
        self.note.clear()
        self.output.show_text(self.appearance.text("openclaw.wake.sent"))

    def _show_history(self, history: list[Said]) -> None:
        self.output.show_text(
            transcript(self.appearance, history) or self.appearance.text("openclaw.no_history")
        )
