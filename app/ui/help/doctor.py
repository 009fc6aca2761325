"""The check-up's dialog: each finding with its fix, and the support bundle."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QDialog, QFileDialog, QFrame, QWidget

from app.core.companion import Companion
from app.core.events import Activity
from app.doctor.bundle import BundleError, bundle_in, save_bundle
from app.doctor.checkup import Checkup
from app.doctor.findings import Check, Finding, Report, Status, summary, worst
from app.ui.controls import STRETCH, Button, Glyph, Label, PhraseLabel, column, discard, framed, restyle, row
from app.ui.dialogs.chooser import Chooser
from app.ui.fields import scrolling
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.preferences import Preferences
from app.ui.side.wiring import Start
from robot.phrase import Phrase

_SIZE, _SCREEN_MARGINS = QSize(780, 660), QSize(26, 60)  # px
_NAME_WIDTH = 130  # px
_LOOKS = {
    None: ("step-pending", Tone.MUTED),
    Status.OK: ("step-done", Tone.SUCCESS),
    Status.SKIPPED: ("step-cancelled", Tone.MUTED),
    Status.WARNING: ("warning", Tone.WARNING),
    Status.PROBLEM: ("step-failed", Tone.DANGER),
}


class CheckRow(QFrame):
    def __init__(self, appearance: Appearance, check: Check) -> None:
        super().__init__()
        self._appearance = appearance
        self.lines: list[PhraseLabel] = []
        self.status = PhraseLabel(appearance, "hint")
        self._glyph = Glyph(appearance, *_LOOKS[None], size=20)
        self._lines = column(spacing=2)
        name = PhraseLabel(appearance, "strong")
        title = framed(column(name, self.status, STRETCH, spacing=0))
        title.setFixedWidth(_NAME_WIDTH)
        parts = (column(self._glyph, STRETCH), title, column(self._lines, STRETCH, spacing=0))
        layout = row(*parts, spacing=10, margins=(8, 8, 8, 8))
        layout.setStretch(2, 1)
        self.setLayout(layout)
        name.show_phrase(Phrase(f"doctor.name.{check}"))

    def show_findings(self, findings: list[Finding]) -> None:
        """None at all while the check runs."""
        status = worst(findings) if findings else None
        self._glyph.set_icon(*_LOOKS[status])
        self.status.show_phrase(Phrase(f"doctor.status.{status or 'running'}"))
        while self.lines:
            discard(self.lines.pop())
        for finding in findings:
            self._add_line(finding.what, "")
            if finding.fix:
                self._add_line(finding.fix, "hint")

    def _add_line(self, phrase: Phrase, style: str) -> None:
        line = PhraseLabel(self._appearance, style)
        line.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._lines.addWidget(line)
        line.show_phrase(phrase)
        self.lines.append(line)


class DoctorDialog(QDialog):
    """Closing it ends the checks."""

    def __init__(
        self,
        appearance: Appearance,
        companion: Companion,
        preferences: Preferences,
        start: Start,
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self._appearance, self._companion, self._preferences = appearance, companion, preferences
        self._start = start
        self._checking: asyncio.Task[Any] | None = None
        self.report: Report = {}
        self.chooser: Chooser | None = None  # slow to build, and seldom wanted

        self.rows = {check: CheckRow(appearance, check) for check in Check}
        self.warning = PhraseLabel(appearance, "hint")
        self.news = PhraseLabel(appearance)
        self.news.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.again_button = self._button("doctor.again", "reset", self.begin)
        self.bundle_button = self._button("doctor.bundle", "save", self._choose_folder)
        self.close_button = self._button("settings.close", "", self.reject)
        self._lay_out()
        self.finished.connect(self._abandon)
        self._translate()
        appearance.language_changed.connect(self._translate)

    def begin(self) -> None:
        self._abandon()
        checkup = Checkup(self._preferences.settings, self._companion)
        self.report = {}
        for check_row in self.rows.values():
            check_row.show_findings([])
        self.warning.show_phrase(checkup.warning or Phrase("doctor.will.nothing"))
        self._checking = self._start(self._check(checkup))

    async def _check(self, checkup: Checkup) -> None:
        self._tell(Phrase("doctor.waiting"))
        await self._until_arm_is_still()
        self._tell(Phrase("doctor.status.running"))
        self._tell(summary(await checkup.run(self._show_findings)))

    async def _until_arm_is_still(self) -> None:
        """On a busy machine, the checks' processes could delay the loop enough to halt it."""
        changed = asyncio.Event()
        unsubscribe = self._companion.subscribe(lambda _event: changed.set())
        try:
            while self._companion.activity.activity in (Activity.PLANNING, Activity.MOVING):
                changed.clear()
                await changed.wait()
        finally:
            unsubscribe()

    def _show_findings(self, check: Check, findings: list[Finding]) -> None:
        self.report[check] = findings
        self.rows[check].show_findings(findings)

    def _abandon(self) -> None:
        if self._checking is not None:
            self._checking.cancel()

    def _choose_folder(self) -> None:
        if self.chooser is None:
            self.chooser = Chooser(self._appearance, self, QFileDialog.FileMode.Directory)
            self.chooser.fileSelected.connect(lambda folder: self._start(self._save(bundle_in(Path(folder)))))
        self.chooser.setWindowTitle(self._appearance.text("doctor.where"))
        self.chooser.show()

    async def _save(self, target: Path) -> None:
        self._tell(Phrase("doctor.bundle.saving"))
        if self._checking is not None:
            await asyncio.wait([self._checking])
        try:
            await save_bundle(target, self.report, self._preferences.settings)
        except BundleError as error:
            self._tell(error.reason, Tone.DANGER)
        else:
            self._tell(Phrase("doctor.bundle.saved", path=target))

    def _tell(self, news: Phrase, tone: Tone = Tone.TEXT) -> None:
        self.news.show_phrase(news)
        restyle(self.news, "tone", tone)
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, self.news.text()))

    def _button(self, key: str, icon: str, action: Callable[[], None]) -> Button:
        button = Button(self._appearance, key, icon=icon)
        button.clicked.connect(action)
        return button

    def _lay_out(self) -> None:
        rows = column(spacing=0)
        for check_row in self.rows.values():
            rows.addWidget(framed(row(), "rule"))
            rows.addWidget(check_row)
        rows.addStretch(1)
        self._list = scrolling(rows)
        self._list.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that the arrow keys can scroll it
        heading = column(Label(self._appearance, "doctor.title", "heading"), self.warning, spacing=2)
        buttons = row(self.again_button, self.bundle_button, STRETCH, self.close_button)
        layout = column(heading, self._list, self.news, buttons, spacing=10, margins=(22, 18, 22, 18))
        layout.setStretchFactor(self._list, 1)
        self.setLayout(layout)
        self.resize(_SIZE.boundedTo(self.screen().availableSize() - _SCREEN_MARGINS))
        self.close_button.setFocus()

    def _translate(self) -> None:
        self.setWindowTitle(self._appearance.text("doctor.title"))
        self._list.setAccessibleName(self.windowTitle())
