"""The recent tasks, and for one of them what happened when."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QWidget

from app.core.trace import Moment, Phase, Trace
from app.ui.controls import STRETCH, Button, Glyph, Label, column, framed, row, shortened
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.side.rows import Row, RowList
from robot.tasks.outcome import Status

MOST_TRACES = 50
_TRACES_IN_VIEW = 3.5  # the half row shows that there are more
_LONGEST_TITLE = 120  # characters
_LONGEST_TEXT = 1500
_PHASE_LOOKS = {
    Phase.UNDERSTANDING: ("idea", Tone.MUTED),
    Phase.WAITING: ("step-paused", Tone.WARNING),
    Phase.REHEARSAL: ("step-previewed", Tone.MUTED),
    Phase.PLAN: ("list", Tone.MUTED),
    Phase.VERDICT: ("shield", Tone.MUTED),
    Phase.CONFIRMATION: ("question", Tone.WARNING),
    Phase.STEP: ("arm", Tone.ACCENT),
    Phase.REPAIR: ("reset", Tone.WARNING),
}


def _look_of(status: Status | None) -> tuple[str, Tone]:
    match status:
        case Status.PLANNED:
            return "step-previewed", Tone.ACCENT
        case Status.CANCELLED | None:
            return "step-cancelled", Tone.MUTED
        case Status.PARTIAL | Status.CLARIFY | Status.NEEDS_CONFIRMATION:
            return "step-waiting", Tone.WARNING
    return ("step-done", Tone.SUCCESS) if status.is_fulfilled else ("step-failed", Tone.DANGER)


class Timeline(QWidget):
    """Follows the newest trace, unless the user has chosen an older one."""

    replay_wanted = Signal(object)  # a Trace

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self.traces: list[Trace] = []  # the newest first
        self.trace_list = RowList(appearance, is_choice=True)
        self.trace_list.currentRowChanged.connect(self._show_chosen)
        self.replay_button = Button(appearance, "timeline.replay", "compact", icon="play")
        self.replay_button.clicked.connect(lambda: self.replay_wanted.emit(self.chosen))
        self.moment_list = RowList(appearance, is_choice=False)

        heading = row(
            Label(appearance, "timeline.moments", "strong"), STRETCH, self.replay_button, margins=(8, 2, 4, 0)
        )
        content = column(self.trace_list, framed(row(), "rule"), heading, self.moment_list, spacing=6)
        self._content = framed(content)
        self.empty = self._empty_state()
        self.setLayout(column(self._content, self.empty, margins=(6, 0, 6, 0)))
        self._translate()
        appearance.language_changed.connect(self._translate)

    @property
    def chosen(self) -> Trace | None:
        index = self.trace_list.currentRow()
        return self.traces[index] if index >= 0 else None

    def show_traces(self, traces: Sequence[Trace]) -> None:
        """The newest first."""
        self.traces = list(traces[:MOST_TRACES])
        self._list_traces(0)
        self._show_chosen()

    def add_trace(self, trace: Trace) -> None:
        index = self.trace_list.currentRow()
        self.traces = [trace, *self.traces][:MOST_TRACES]
        if 0 < index < MOST_TRACES - 1:
            self._list_traces(index + 1)
        else:
            self.show_traces(self.traces)

    def _empty_state(self) -> QWidget:
        title = Label(self._appearance, "timeline.empty", "strong", wrap=True)
        hint = Label(self._appearance, "timeline.empty_hint", "muted", wrap=True)
        for label in (title, hint):
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        glyph = row(STRETCH, Glyph(self._appearance, "timeline", Tone.ACCENT, 40), STRETCH)
        return framed(column(STRETCH, glyph, title, hint, STRETCH, margins=(20, 0, 20, 40)))

    def _list_traces(self, chosen: int) -> None:
        with QSignalBlocker(self.trace_list):
            self.trace_list.show_rows([self._trace_row(trace) for trace in self.traces])
            self.trace_list.setCurrentRow(chosen)
        if self.traces:
            in_view = min(len(self.traces), _TRACES_IN_VIEW)
            self.trace_list.setFixedHeight(round(in_view * self.trace_list.sizeHintForRow(0)))
        self._content.setVisible(bool(self.traces))
        self.empty.setVisible(not self.traces)

    def _show_chosen(self) -> None:
        if (trace := self.chosen) is None:
            return
        total = trace.seconds or 1.0
        rows = [self._moment_row(moment, total) for moment in trace.moments]
        if trace.reply:
            title = self._appearance.text("timeline.reply")
            rows.insert(0, Row("deskhand", Tone.MUTED, title, "", shortened(trace.reply, _LONGEST_TEXT)))
        self.moment_list.show_rows(rows)

    def _trace_row(self, trace: Trace) -> Row:
        text = self._appearance.text
        started = trace.started_at.astimezone()
        facts = (
            text(f"status.{trace.status or 'unfinished'}"),
            f"{started:%H:%M}" if started.date() == date.today() else f"{started:%Y-%m-%d}",
            text(f"timeline.source.{trace.source}"),
        )
        title = " ".join(trace.text[:_LONGEST_TITLE].split())
        return Row(*_look_of(trace.status), title, self._duration(trace.seconds), " · ".join(facts))

    def _moment_row(self, moment: Moment, total: float) -> Row:
        title = self._appearance.text(f"timeline.phase.{moment.phase}")
        look = _PHASE_LOOKS[moment.phase]
        if not moment.went_well:
            title, look = self._appearance.text("timeline.failed", phase=title), ("step-failed", Tone.DANGER)
        span = (moment.began / total, moment.seconds / total)
        return Row(*look, title, self._duration(moment.seconds), shortened(moment.text, _LONGEST_TEXT), span)

    def _duration(self, seconds: float) -> str:
        if seconds < 1:
            return self._appearance.text("timeline.milliseconds", number=round(seconds * 1000))
        return self._appearance.text("timeline.seconds", number=f"{seconds:.1f}")

    def _translate(self) -> None:
        self.trace_list.setAccessibleName(self._appearance.text("timeline.traces"))
        self.moment_list.setAccessibleName(self._appearance.text("timeline.moments"))
        self.replay_button.setToolTip(self._appearance.text("timeline.replay_hint"))
        self._list_traces(self.trace_list.currentRow())
        self._show_chosen()
