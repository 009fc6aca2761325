"""What OpenClaw's own checks find."""

from __future__ import annotations

from app.gateways.openclaw.listings import Checkup
from app.ui.controls import Button, Label, column, row
from app.ui.openclaw.page import Context, Page, TextBox


class DoctorPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._checkup: Checkup | None = None
        self.check = Button(self.appearance, "openclaw.doctor.run", "primary")
        self.check.clicked.connect(lambda: self.attempt(self.openclaw.doctor(), self._keep))
        self.findings = TextBox(self.appearance, "openclaw.doctor.findings")
        about = Label(self.appearance, "openclaw.doctor.about", "hint", wrap=True)
        self.setLayout(column(row(about, self.check, spacing=16), self.findings, spacing=12))

    def refresh(self) -> None:
        self.check.setEnabled(self.is_free)
        if (checkup := self._checkup) is not None:
            text = self.appearance.text
            summary = text("openclaw.doctor.summary", checks=checkup.checks, findings=len(checkup.findings))
            findings = (
                f"[{each.severity}] {each.message}\n{each.advice}".strip() for each in checkup.findings
            )
            self.findings.show_text("\n\n".join((summary, *findings)))

    def _keep(self, checkup: Checkup) -> None:
        self._checkup = checkup
