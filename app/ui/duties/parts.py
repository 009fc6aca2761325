"""Small pieces that the pages of the panel and the card in the chat have in common."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QLayout, QStackedWidget, QWidget

from app.core.duty_views import DutyView, has_just_failed
from app.core.wording import Wording
from app.storage.database import StorageError
from app.ui.controls import STRETCH, Label, Part, PlainLabel, column, plain_tip, restyle, row, shortened
from app.ui.fields import Choice
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from scheduler.conditions import Reason
from scheduler.duty import AddToList, ArmWork, Duty, Remind, State
from scheduler.triggers import DutyError

PAGE_MARGINS = (11, 4, 11, 8)
LONGEST_TEXT = 400  # characters
# A label wraps only between words, and a path has none. Chinese wraps by its own rules.
_LONG_WORD = re.compile(r"[^\s\u2e80-\uffef]{29,}")
_BREAK = "\N{ZERO WIDTH SPACE}"
_ORDINARY = (Reason.NOT_DUE, Reason.AWAITING_TRIGGER, Reason.FINISHED, Reason.DISABLED, Reason.RUN_ELSEWHERE)


def icon_of(duty: Duty) -> str:
    if isinstance(duty.action, ArmWork):
        return "arm"
    if isinstance(duty.action, AddToList):
        return "checklist"
    return "duty-reminder" if isinstance(duty.action, Remind) else "duty-built-in"


def badge_of(view: DutyView, appearance: Appearance) -> tuple[str, Tone]:
    """The one word that says most about a duty."""
    if view.standing.why.reason is Reason.RUNNING:
        return appearance.text("duties.running"), Tone.ACCENT
    if view.standing.progress.is_finished:
        return appearance.text("duties.finished"), Tone.MUTED
    tones = {State.ENABLED: Tone.SUCCESS, State.PAUSED: Tone.WARNING, State.DISABLED: Tone.MUTED}
    return view.state, tones[view.duty.state]


def is_held_back(view: DutyView) -> bool:
    """By something other than the wait for its trigger, and so worth a second look."""
    return view.standing.why.reason not in (*_ORDINARY, Reason.RUNNING)


def summary_tone(view: DutyView) -> Tone:
    return Tone.WARNING if is_held_back(view) or has_just_failed(view.standing) else Tone.MUTED


def section(appearance: Appearance, key: str, *parts: Part) -> QLayout:
    return column(Label(appearance, key, "caption"), *parts, spacing=5)


def _wrappable(text: str) -> str:
    return _LONG_WORD.sub(lambda word: _BREAK.join(word[0]), text)


class Line(PlainLabel):
    """Wrapped text that is hidden while there is none. Of a very long one, the tooltip has more."""

    def __init__(self, style: str = "") -> None:
        super().__init__(style=style, wrap=True)
        self.words = ""
        self.hide()

    def show_text(self, text: str, tone: Tone = Tone.TEXT) -> None:
        self.words = text
        self.setText(_wrappable(shortened(text, LONGEST_TEXT)))
        self.setToolTip(plain_tip(shortened(text, 10 * LONGEST_TEXT)) if len(text) > LONGEST_TEXT else "")
        restyle(self, "tone", tone)
        self.setVisible(bool(text))


class Badge(PlainLabel):
    def __init__(self) -> None:
        super().__init__(style="pill")
        self.setFixedHeight(22)

    def show_text(self, text: str, tone: Tone) -> None:
        self.setText(text)
        restyle(self, "tone", tone)


class Problem(QFrame):
    """Says why the last thing that the user asked for was not done."""

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setObjectName("fault")
        self._appearance = appearance
        self.line = Line("smallPrint")
        self.setLayout(row(self.line, margins=(10, 6, 10, 6)))
        self.hide()

    @contextmanager
    def catching(self) -> Iterator[None]:
        self.hide()
        try:
            yield
        except DutyError as error:
            self._tell(Wording(self._appearance.language).text(error.key, **error.values))
        except StorageError as error:
            self._tell(Wording(self._appearance.language).fragment(error.reason))

    def _tell(self, text: str) -> None:
        self.line.show_text(text, Tone.DANGER)
        self.show()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))


class EmptyNote(QFrame):
    """Says why there is little or nothing to list. Its advice is under the key with "_hint" added."""

    def __init__(self, appearance: Appearance, key: str) -> None:
        super().__init__()
        self.title = Label(appearance, key, "strong", wrap=True)
        self._hint = Label(appearance, f"{key}_hint", "muted", wrap=True)
        for label in (self.title, self._hint):
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.setLayout(column(STRETCH, self.title, self._hint, STRETCH, margins=(20, 0, 20, 0)))
        self.setMinimumHeight(1)  # it gives way in a low window

    def set_key(self, key: str) -> None:
        self.title.set_key(key)
        self._hint.set_key(f"{key}_hint")


class Pages(QStackedWidget):
    def turn_to(self, page: QWidget, first: QWidget) -> None:
        """If the keyboard was in one of the pages, it goes to `first`."""
        had_focus = self.isAncestorOf(self.window().focusWidget() or self.window())
        self.setCurrentWidget(page)
        if had_focus:
            first.setFocus()


class WordedChoice(Choice):
    """The key of a value's words is `pattern` with the value in its braces."""

    def __init__(self, appearance: Appearance, key: str, pattern: str, values: Sequence[str]) -> None:
        self._pattern, self._values = pattern, values
        super().__init__(appearance, key)

    def set_value(self, value: str) -> None:
        super().set_value(str(value))  # Qt would not know an enum for the text that it is

    def _translate(self) -> None:
        super()._translate()
        self.offer([(str(each), self._appearance.text(self._pattern.format(each))) for each in self._values])
