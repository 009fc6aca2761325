"""Exports episodes for LeRobot. It is not modal, and an export goes on when it is closed."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QDialog, QFileDialog, QLayout, QProgressBar, QWidget

from app.core.exporting.exporter import Exporter
from app.core.wording import Wording
from app.extras.catalogue import EXPORT
from app.extras.environment import Environment
from app.extras.installation import Installation
from app.ui.controls import STRETCH, Button, Label, PhraseLabel, PlainLabel, column, framed, row
from app.ui.dialogs.chooser import Chooser
from app.ui.extras.row import InstallRow
from app.ui.fields import Segments, TextField, form
from app.ui.look.appearance import Appearance
from robot.arm.hardware.units import Unit
from robot.episodes.export.options import USUAL_WIDTH, Arm, Options
from robot.phrase import Phrase

_LARGE = 640  # px across
_CHOICES = {
    "cut": ("tasks", "skills"),
    "outcomes": ("all", "successes"),
    "arm": tuple(Arm),
    "video": ("small", "large", "none"),
    "unit": tuple(Unit),
}
_WIDTH = 540  # px
_MOST_REMARKS = 5


class ExportDialog(QDialog):
    """Build it before the arm can move, as its `Chooser` is slow to build. `root` holds the episodes."""

    def __init__(self, appearance: Appearance, root: Path, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._appearance = appearance
        self._ids: tuple[str, ...] = ()
        self.exporter, self.installation = Exporter(root), Installation(Environment(EXPORT))

        self.intro = Label(appearance, "export.every", "hint", wrap=True)
        self.folder = TextField(appearance, "export.folder")
        self.folder.setText(str(Path.home() / "deskhand-dataset"))
        self.chooser = Chooser(appearance, self, QFileDialog.FileMode.Directory)
        browse = Button(appearance, "export.browse")
        self.choices = {
            name: Segments(appearance, f"export.{name}", values, values[0])
            for name, values in _CHOICES.items()
        }
        fields: dict[str, QWidget | QLayout] = {"export.folder": row(self.folder, browse)}
        fields |= {f"export.{name}.title": each for name, each in self.choices.items()}
        self._form = framed(column(form(appearance, fields)))
        self.install_row = InstallRow(appearance, self.installation, EXPORT.title, EXPORT.purpose)
        self.bar = QProgressBar(textVisible=False)
        self.outcome, self.problem = PhraseLabel(appearance), PhraseLabel(appearance, "problem")
        self.remarks = PlainLabel(style="hint", wrap=True)
        self.export_button = Button(appearance, "export.start", "primary")
        self.replace_button = Button(appearance, "export.replace")
        self.cancel_button = Button(appearance, "export.cancel")
        close_button = Button(appearance, "export.close")
        self.setLayout(
            column(
                *(Label(appearance, "export.title", "heading"), self.intro, self._form, self.install_row),
                *(self.bar, self.outcome, self.problem, self.remarks, STRETCH),
                row(self.replace_button, STRETCH, close_button, self.cancel_button, self.export_button),
                spacing=12,
                margins=(24, 18, 24, 18),
            )
        )
        self.setMinimumWidth(_WIDTH)

        browse.clicked.connect(self.chooser.show)
        self.chooser.fileSelected.connect(self.folder.setText)
        self.folder.textChanged.connect(lambda: self.exporter.forget())  # consent is for one folder
        self.folder.returnPressed.connect(self.export_button.click)
        self.export_button.clicked.connect(lambda: self._start(overwrite=False))
        self.replace_button.clicked.connect(lambda: self._start(overwrite=True))
        self.cancel_button.clicked.connect(lambda: self.exporter.cancel())
        close_button.clicked.connect(self.reject)
        self.exporter.listeners.append(self._refresh)
        self.installation.listeners.append(self._refresh)
        appearance.language_changed.connect(self._refresh)

    def open_for(self, ids: Sequence[str] = ()) -> None:
        """No ids means every episode. While an export is under way, it shows that one instead."""
        if self.exporter.percent is None and (tuple(ids) != self._ids or self.exporter.needs_consent):
            self._ids = tuple(ids)
            self.intro.set_key("export.chosen" if ids else "export.every", count=len(ids))
            self.exporter.forget()
        self._refresh()
        self.show()
        self.raise_()
        self.activateWindow()

    async def shut_down(self) -> None:
        """Cancels what is under way, and waits until that has left nothing behind."""
        await self.exporter.close()
        await self.installation.close()

    def _start(self, *, overwrite: bool) -> None:
        chosen = {
            name: next(value for value, button in each.buttons.items() if button.isChecked())
            for name, each in self.choices.items()
        }
        options = Options(
            ids=self._ids,
            by_skill=chosen["cut"] == "skills",
            successes_only=chosen["outcomes"] == "successes",
            arm=Arm(chosen["arm"]),
            video=chosen["video"] != "none",
            width=_LARGE if chosen["video"] == "large" else USUAL_WIDTH,
            unit=Unit(chosen["unit"]),
            overwrite=overwrite,
        )
        self.exporter.start(Path(self.folder.text().strip()), options)

    def _refresh(self) -> None:
        exporter = self.exporter
        is_busy, is_installed = exporter.percent is not None, self.installation.subject.presence().is_usable
        had_focus = any(
            each.hasFocus() for each in (self.export_button, self.replace_button, self.cancel_button)
        )
        self._form.setEnabled(not is_busy)
        self.install_row.setVisible(not is_installed or self.installation.step is not None)
        self.export_button.setEnabled(is_installed)
        self.export_button.setVisible(not is_busy)
        self.replace_button.setVisible(exporter.needs_consent and not is_busy)
        self.cancel_button.setVisible(is_busy)
        if had_focus:
            (self.cancel_button if is_busy else self.export_button).setFocus()
        self.bar.setVisible(is_busy)
        self.bar.setValue(exporter.percent or 0)
        self.outcome.show_phrase(
            Phrase("export.percent", percent=exporter.percent) if is_busy else exporter.outcome
        )
        self.problem.show_phrase(exporter.problem)
        self._show_remarks(exporter.remarks)
        self.setWindowTitle(self._appearance.text("export.title"))
        self.bar.setAccessibleName(Wording(self._appearance.language).text("export.progress"))
        width = max(self.width(), _WIDTH) if self.isVisible() else _WIDTH
        self.resize(width, self.heightForWidth(width))  # Qt does not make room for wrapped text by itself

    def _show_remarks(self, remarks: Sequence[Phrase]) -> None:
        shown = list(remarks[:_MOST_REMARKS])
        if len(remarks) > len(shown):
            shown.append(Phrase("export.more_skipped", count=len(remarks) - len(shown)))
        self.remarks.setText("\n".join(map(Wording(self._appearance.language).say, shown)))
        self.remarks.setVisible(bool(shown))
