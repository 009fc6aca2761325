"""The recorded episodes: a list to filter, and the joints of the chosen one."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from app.core.episodes.library import Library
from app.core.episodes.words import ORIGINS, origin_in_words, size_in_words
from app.core.wording import Wording
from app.storage.episode_index import Entry, Filter
from app.storage.episodes import Listing
from app.storage.sections.episodes import EpisodeSettings
from app.ui.controls import (
    STRETCH,
    Button,
    Glyph,
    IconButton,
    Label,
    PhraseLabel,
    PlainLabel,
    column,
    framed,
    row,
)
from app.ui.episodes.plots import JointPlots
from app.ui.fields import Choice, TextField
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.side.rows import Row, RowList
from robot.episodes.episode import Outcome
from robot.phrase import Phrase

_LONGEST_TITLE = 120  # characters
_LOOKS = {
    Outcome.DONE: ("step-done", Tone.SUCCESS),
    Outcome.PARTIAL: ("step-waiting", Tone.WARNING),
    Outcome.FAILED: ("step-failed", Tone.DANGER),
    Outcome.CANCELLED: ("step-cancelled", Tone.MUTED),
    Outcome.DISPLACED: ("step-paused", Tone.MUTED),
    Outcome.CUT_SHORT: ("warning", Tone.WARNING),
}


class EpisodesPanel(QWidget):
    shown = Signal(bool)
    filter_changed = Signal(object)  # a Filter
    chosen = Signal(object)  # an Entry
    more_wanted = Signal()

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self._entries: Sequence[Entry] = ()
        self.search = TextField(appearance, "episodes.search", "episodes.search_hint")
        self.only_starred = IconButton(appearance, "episodes.only_starred", "star", "square")
        self.only_starred.setCheckable(True)
        self.outcome, self.origin = (
            Choice(appearance, "episodes.outcomes"),
            Choice(appearance, "episodes.origins"),
        )
        self.list = RowList(appearance, is_choice=True)
        self.list.setMinimumHeight(90)
        self.no_match = Label(appearance, "episodes.no_match", "muted", wrap=True)
        self.no_match.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.replay_button = Button(appearance, "episodes.replay", "compact", icon="play")
        self.star_button = IconButton(appearance, "episodes.star", "star")
        self.delete_button = IconButton(appearance, "episodes.delete", "trash")
        self.plots = JointPlots(appearance)
        self.problem = PhraseLabel(appearance, "problem")
        self.usage = PlainLabel(style="hint", wrap=True)
        self.export_button = Button(appearance, "episodes.export", "compact", icon="save")
        self._empty_hint = Label(appearance, "episodes.empty_hint", "muted", wrap=True)
        self.empty = self._empty_state()
        self._lay_out()

        self.search.textChanged.connect(self._announce_filter)
        self.only_starred.toggled.connect(self._announce_filter)
        self.outcome.chosen.connect(self._announce_filter)
        self.origin.chosen.connect(self._announce_filter)
        self.list.currentRowChanged.connect(self._announce_choice)
        self.list.itemActivated.connect(self.replay_button.click)
        self.list.verticalScrollBar().valueChanged.connect(self._ask_for_more_at_the_end)
        self._translate()
        appearance.language_changed.connect(self._translate)

    def show_library(self, library: Library, settings: EpisodeSettings) -> None:
        listing, chosen = library.listing or Listing(), library.chosen
        self._content.setVisible(listing.usage.count > 0)
        self.empty.setVisible(library.listing is not None and not listing.usage.count)
        self._empty_hint.set_key("episodes.empty_hint" if settings.record else "episodes.empty_off")
        self.list.setVisible(bool(listing.entries))
        self.no_match.setVisible(not listing.entries)
        self._show_entries(listing.entries, chosen)

        self._details.setVisible(chosen is not None)
        self.plots.show_episode(library.episode)
        self.replay_button.setEnabled(library.episode is not None)
        has_star = chosen is not None and chosen.is_starred
        self.star_button.set_key("episodes.unstar" if has_star else "episodes.star")
        self.star_button.set_icon(*_star(has_star))
        self.export_button.setEnabled(bool(listing.entries))
        self.usage.setText(self._usage(listing, settings))
        left_out = [
            Phrase("ui.episodes.left_out", count=len(listing.problems), why=each)
            for each in listing.problems[-1:]
        ]
        self.problem.show_phrase(library.problem or next(iter(left_out), None))

    def showEvent(self, event: QShowEvent) -> None:
        self.shown.emit(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.shown.emit(False)

    def _lay_out(self) -> None:
        buttons = row(self.replay_button, STRETCH, self.star_button, self.delete_button, spacing=2)
        self._details = framed(column(framed(row(), "rule"), buttons, self.plots, spacing=6))
        filters = (row(self.search, self.only_starred, spacing=6), row(self.outcome, self.origin, spacing=6))
        footer = row(self.usage, self.export_button)
        content = column(*filters, self.list, self.no_match, self._details, footer, spacing=6)
        for part in (self.list, self.no_match):
            content.setStretchFactor(part, 1)
        self._content = framed(content)
        self._content.hide()
        self.empty.hide()
        self.setLayout(column(self._content, self.empty, self.problem, margins=(8, 0, 8, 0)))

    def _empty_state(self) -> QWidget:
        title = Label(self._appearance, "episodes.empty", "strong", wrap=True)
        for label in (title, self._empty_hint):
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        glyph = row(STRETCH, Glyph(self._appearance, "episodes", Tone.ACCENT, 40), STRETCH)
        return framed(column(STRETCH, glyph, title, self._empty_hint, STRETCH, margins=(20, 0, 20, 40)))

    def _announce_choice(self, index: int) -> None:
        if index >= 0:
            self.chosen.emit(self._entries[index])

    def _ask_for_more_at_the_end(self, place: int) -> None:
        if place >= self.list.verticalScrollBar().maximum():
            self.more_wanted.emit()

    def _announce_filter(self) -> None:
        only_starred, outcome = self.only_starred.isChecked(), self.outcome.value
        self.only_starred.set_icon(*_star(only_starred))
        wanted = Filter(
            self.search.text().strip(),
            Outcome(outcome) if outcome else None,
            self.origin.value or None,
            only_starred,
        )
        self.filter_changed.emit(wanted)

    def _show_entries(self, entries: Sequence[Entry], chosen: Entry | None) -> None:
        bar = self.list.verticalScrollBar()
        with QSignalBlocker(self.list):
            if entries != self._entries:
                self._entries, place = entries, bar.value()
                self._list_rows()
                bar.setValue(place)
            self.list.setAutoScroll(False)  # or a longer list would jump back to the chosen row
            self.list.setCurrentRow(entries.index(chosen) if chosen in entries else -1)
            self.list.setAutoScroll(True)

    def _list_rows(self) -> None:
        """Rows are kept where they can be, and with them the place in the list."""
        rows = [self._row(entry) for entry in self._entries]
        while self.list.count() > len(rows):
            self.list.takeItem(self.list.count() - 1)
        self.list.rows = rows
        self.list.addItems([""] * (len(rows) - self.list.count()))
        for index, each in enumerate(rows):
            self.list.item(index).setText(each.spoken)

    def _row(self, entry: Entry) -> Row:
        text, started = self._appearance.text, entry.started_at.astimezone()
        facts = (
            text(f"episodes.outcome.{entry.outcome}"),
            f"{started:%H:%M}" if started.date() == date.today() else f"{started:%Y-%m-%d}",
            origin_in_words(entry.origin, Wording(self._appearance.language)),
            *(() if entry.is_simulated else (text("episodes.real"),)),
        )
        length = "★ " * entry.is_starred + text("episodes.seconds", number=f"{entry.seconds:.1f}")
        title = " ".join(entry.sentence[:_LONGEST_TITLE].split())
        return Row(*_LOOKS[entry.outcome], title, length, " · ".join(facts))

    def _usage(self, listing: Listing, settings: EpisodeSettings) -> str:
        usage = self._appearance.text(
            "episodes.usage" if listing.matching == listing.usage.count else "episodes.usage_some",
            shown=listing.matching,
            count=listing.usage.count,
            used=size_in_words(listing.usage.size),
            quota=size_in_words(settings.quota),
        )
        return usage if settings.record else self._appearance.text("episodes.usage_off", usage=usage)

    def _translate(self) -> None:
        text, wording = self._appearance.text, Wording(self._appearance.language)
        outcomes = [(each.value, text(f"episodes.outcome.{each}")) for each in Outcome]
        self.outcome.offer([("", text("episodes.any_outcome")), *outcomes])
        self.origin.offer(
            [("", text("episodes.any_origin")), *((each, origin_in_words(each, wording)) for each in ORIGINS)]
        )
        self.list.setAccessibleName(text("episodes.list"))
        self.replay_button.setToolTip(text("episodes.replay_hint"))
        self.export_button.setToolTip(text("episodes.export_hint"))
        self._list_rows()


def _star(is_lit: bool) -> tuple[str, Tone]:
    return ("starred", Tone.WARNING) if is_lit else ("star", Tone.MUTED)
