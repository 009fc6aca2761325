"""Offers the last backup in place of a damaged database, before the window opens."""

from __future__ import annotations

import asyncio
import logging

from PySide6.QtWidgets import QDialog

from app.storage.backups import Backup, Backups
from app.storage.errors import DamagedError, StorageError
from app.ui.controls import STRETCH, Button, Glyph, Label, PhraseLabel, column, row
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from robot.phrase import Phrase

_WIDTH = 560  # px

log = logging.getLogger(__name__)


class RecoveryDialog(QDialog):
    def __init__(self, appearance: Appearance, backups: Backups) -> None:
        super().__init__()
        self._backups = backups
        self._choices: asyncio.Queue[Button] = asyncio.Queue()
        self.offer = Label(appearance, "recovery.no_backup", "strong", wrap=True)
        self.problem = PhraseLabel(appearance, "problem")
        self.later_button = Button(appearance, "recovery.later")
        self.empty_button = Button(appearance, "recovery.start_empty")
        self.restore_button = Button(appearance, "recovery.restore", "primary")
        for button in (self.later_button, self.empty_button, self.restore_button):
            button.clicked.connect(lambda _=False, button=button: self._choices.put_nowait(button))
        kept = Label(appearance, "recovery.working", "hint", wrap=True)
        kept.set_key("recovery.kept", folder=backups.aside_folder)
        heading = row(
            Glyph(appearance, "warning", Tone.WARNING, 28), Label(appearance, "recovery.title", "heading")
        )
        words = (Label(appearance, "recovery.what", wrap=True), self.offer, kept, self.problem)
        buttons = row(self.later_button, STRETCH, self.empty_button, self.restore_button)
        self.setLayout(column(heading, *words, STRETCH, buttons, spacing=12, margins=(22, 20, 22, 18)))
        self.setWindowTitle("Deskhand")
        self.setMinimumWidth(_WIDTH)
        appearance.dress(self)

    async def ask(self) -> list[Phrase]:
        """Returns what was done: nothing, if the user leaves the file as it is."""
        try:
            offered = self._backups.all()
        except StorageError as error:
            offered = []
            self.problem.show_phrase(error.reason)
        try:
            while True:
                self._show(offered[0] if offered else None)
                if (choice := await self._choices.get()) is self.later_button:
                    return []
                try:
                    return await self._replace(offered[0] if choice is self.restore_button else None)
                except StorageError as error:
                    log.warning("The database was not replaced: %s", error)
                    self.problem.show_phrase(error.reason)
                    if isinstance(error, DamagedError):
                        del offered[0]
        finally:
            self.hide()

    def reject(self) -> None:
        self.later_button.click()

    def _show(self, backup: Backup | None) -> None:
        self._choices = asyncio.Queue()  # a second click was not meant for the next offer
        if backup is None:
            self.offer.set_key("recovery.no_backup")
        else:
            self.offer.set_key("recovery.backup", time=backup.time)
        self.restore_button.setVisible(backup is not None)
        self.setEnabled(True)
        self.resize(_WIDTH, self.heightForWidth(_WIDTH))
        self.show()
        (self.restore_button if backup else self.later_button).setFocus()

    async def _replace(self, backup: Backup | None) -> list[Phrase]:
        self.setEnabled(False)
        self.offer.set_key("recovery.working")
        if backup is None:
            aside, done = await asyncio.to_thread(self._backups.set_aside), Phrase("backups.emptied")
        else:
            aside = await asyncio.to_thread(self._backups.restore, backup)
            done = Phrase("backups.restored", time=backup.time)
        return [done] if aside is None else [done, Phrase("backups.set_aside", path=aside)]
