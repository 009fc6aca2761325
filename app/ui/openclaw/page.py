"""What the pages of the OpenClaw window have in common."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QPlainTextEdit, QWidget

from app.gateways.openclaw.errors import OpenClawError
from app.gateways.openclaw.installation import Stage
from app.gateways.openclaw.service import OpenClaw
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.preferences import Preferences
from robot.phrase import Phrase

T = TypeVar("T")
Start = Callable[[Coroutine[Any, Any, object]], object]

CONFIGURED = (Stage.STOPPED, Stage.STARTING, Stage.RUNNING)

# Somebody who has just said no needs no telling.
_OWN_DOING = ("consent.denied", "consent.stopped", "openclaw.error.cancelled")


@dataclass(frozen=True)
class Context:
    appearance: Appearance
    preferences: Preferences
    openclaw: OpenClaw
    start: Start
    tell: Callable[[Phrase | None], None]  # why the last thing was not done


class Page(QWidget):
    needs: tuple[Stage, ...] = CONFIGURED  # at any other stage the window shows the way there instead

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.appearance, self.openclaw = context.appearance, context.openclaw
        self.is_waiting = False  # for something that was asked for on this page
        self._context = context

    @property
    def is_free(self) -> bool:
        return not self.is_waiting and self.openclaw.doing is None

    def enter(self) -> None:
        """The page has come into view."""

    def refresh(self) -> None:
        """The service, the language or the theme has changed."""

    def attempt(self, work: Awaitable[T], then: Callable[[T], object] = lambda _: None) -> None:
        async def carry_out() -> None:
            try:
                result = await work
            except OpenClawError as error:
                if error.reason.key not in _OWN_DOING:
                    self._context.tell(error.reason)
            else:
                then(result)
            finally:
                self.is_waiting = False
                self.refresh()

        self.is_waiting = True
        self._context.tell(None)
        self._context.start(carry_out())
        self.refresh()


class TextBox(QPlainTextEdit):
    """Plain text, whatever is in it: nothing is rendered, and no link can be clicked."""

    def __init__(self, appearance: Appearance, key: str, *, lines_to_write: int = 0) -> None:
        super().__init__()
        self.setObjectName("settingNotes")
        self._appearance, self._key, self._shown = appearance, key, ""
        self.setTabChangesFocus(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # Qt runs that one in a nested loop
        if lines_to_write:
            self.setFixedHeight(lines_to_write * self.fontMetrics().lineSpacing() + 18)
        else:
            self.setReadOnly(True)
            self.setTextInteractionFlags(
                Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
            )
        self._translate()
        appearance.language_changed.connect(self._translate)

    def show_text(self, text: str) -> None:
        """The reader's place and selection stay if the text does."""
        if text != self._shown:
            self._shown = text
            self.setPlainText(text)

    def _translate(self) -> None:
        self.setAccessibleName(self._appearance.text(f"{self._key}.name"))
        self.setPlaceholderText(self._appearance.text(f"{self._key}.placeholder"))


class Shelf(QListWidget):
    def __init__(self, appearance: Appearance, key: str) -> None:
        super().__init__()
        self.setObjectName("shelf")
        self._appearance, self._key = appearance, key
        self.setFixedWidth(220)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._translate()
        appearance.language_changed.connect(self._translate)

    def show_rows(self, rows: dict[str, tuple[str, str, Tone]], chosen: str | None = None) -> None:
        """Words, icon and tone by id. The chosen row stays chosen, or else the first is."""
        chosen = chosen or self.chosen
        with QSignalBlocker(self):
            while self.count() > len(rows):
                self.takeItem(self.count() - 1)
            self.addItems([""] * (len(rows) - self.count()))
            for place, (name, (words, icon, tone)) in enumerate(rows.items()):
                item = self.item(place)
                item.setText(words)
                item.setIcon(self._appearance.icon(icon, tone))
                item.setData(Qt.ItemDataRole.UserRole, name)
            self.setCurrentRow(list(rows).index(chosen) if chosen in rows else 0)

    @property
    def chosen(self) -> str | None:
        return str(self.currentItem().data(Qt.ItemDataRole.UserRole)) if self.currentRow() >= 0 else None

    def _translate(self) -> None:
        self.setAccessibleName(self._appearance.text(self._key))
