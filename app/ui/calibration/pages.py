"""The words and the buttons beside the picture, for each of the wizard's steps."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from app.core.calibration.keeper import Keeper, Standing
from app.core.calibration.sheet_round import SheetRound
from app.core.calibration.touch_round import TouchRound
from app.core.calibration.wizard import Proposal
from app.core.wording import Wording
from app.ui.calibration.paper import PAPERS
from app.ui.calibration.picture import Picture
from app.ui.controls import Button, Glyph, Label, Part, PhraseLabel, PlainLabel, column, restyle, row
from app.ui.fields import NumberField
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from vision.calibration.results import Grade
from vision.calibration.sheet import BAR
from vision.calibration.touches import STATIONS
from vision.calibration.views import Wish

KEY = "calibration"
_MAGNIFIER_HEIGHT = 190  # px


class Page(QWidget):
    def __init__(
        self, appearance: Appearance, name: str, heading: str = "heading", text: str = "text"
    ) -> None:
        super().__init__()
        self._appearance, self._key = appearance, f"{KEY}.{name}"
        self.heading = Label(appearance, f"{KEY}.title", "heading", wrap=True)
        self.text = self._label(text, "")
        if heading:
            self.heading.set_key(f"{self._key}.{heading}")

    def _label(self, name: str, style: str = "hint") -> Label:
        return Label(self._appearance, f"{self._key}.{name}", style, wrap=True)

    def _button(self, name: str, style: str = "") -> Button:
        return Button(self._appearance, f"{self._key}.{name}", style)

    def _lay_out(self, *parts: Part) -> None:
        self.setLayout(column(self.heading, self.text, *parts, spacing=10))


class StartPage(Page):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__(appearance, "start")
        self.summary = PhraseLabel(appearance, "strong")
        self.vouch = self._button("vouch")
        self.sheet, self.touch = self._button("sheet", "primary"), self._button("touch")
        self.nudge, self.put_back = self._button("nudge"), self._button("put_back")
        self._touch_hint, self._trial = self._label("touch_hint"), self._label("try", "caption")
        self._lay_out(
            self.summary,
            self.vouch,
            4,
            column(self.sheet, self._label("sheet_hint"), spacing=4),
            column(self.touch, self._touch_hint, spacing=4),
            4,
            column(self._trial, row(self.nudge, self.put_back), spacing=4),
        )

    def show_camera(self, keeper: Keeper, *, shows_the_arm: bool) -> None:
        self.summary.show_phrase(keeper.summary)
        restyle(self.summary, "tone", Tone.TEXT if keeper.standing.is_trusted else Tone.DANGER)
        self.vouch.setVisible(keeper.standing in (Standing.MOVED, Standing.STRANGE))
        self.touch.setEnabled(shows_the_arm)
        self._touch_hint.set_key(f"{self._key}.{'touch_hint' if shows_the_arm else 'other_desk'}")
        for part in (self._trial, self.nudge, self.put_back):
            part.setVisible(keeper.is_simulated)
        self.put_back.setEnabled(keeper.record is not None)


class PrintPage(Page):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__(appearance, "print")
        self.papers = {paper: self._button(paper) for paper in PAPERS}
        self.news, self.replace = PhraseLabel(appearance, "hint"), self._button("replace")
        self.bar = NumberField(appearance, f"{self._key}.bar", (0, 1000), decimals=1)
        self.next, self.simulated = self._button("next", "primary"), self._label("simulated")
        self.bar.setValue(BAR)
        self.replace.hide()
        measured = column(self._label("bar", "muted"), self.bar, spacing=4)
        self._lay_out(
            row(*self.papers.values()), self.news, self.replace, measured, self.next, self.simulated
        )


class HoldPage(Page):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__(appearance, "hold")
        self._rows = {wish: (Glyph(appearance, "step-pending"), self._label(wish, "")) for wish in Wish}
        self.hint, self.simulated = PhraseLabel(appearance, "strong"), self._label("simulated")
        wishes = column(*(row(*parts) for parts in self._rows.values()), spacing=5)
        self._lay_out(wishes, self.hint, self.simulated)

    def show_round(self, sheet: SheetRound) -> None:
        for wish, (glyph, label) in self._rows.items():
            if wish in sheet.album.views:
                glyph.set_icon("step-done", Tone.SUCCESS)
            elif wish is sheet.wish:
                glyph.set_icon("go-forward", Tone.ACCENT)
            else:
                glyph.set_icon("step-pending", Tone.MUTED)
            restyle(label, "tone", Tone.TEXT if wish is sheet.wish else Tone.MUTED)
        self.hint.show_phrase(sheet.hint)


class GatePage(Page):
    """Says what to do, and waits for a button."""

    def __init__(self, appearance: Appearance, name: str) -> None:
        super().__init__(appearance, name)
        self.hint, self.next = PhraseLabel(appearance, "strong"), self._button("next", "primary")
        self._lay_out(self.hint, self.next)


class TouchPage(Page):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__(appearance, "touch", heading="")
        self.magnifier = Picture(appearance, f"{self._key}.magnifier", magnifies=True)
        self.magnifier.setFixedHeight(_MAGNIFIER_HEIGHT)
        self.next, self.skip = self._button("next", "primary"), self._button("skip")
        self.retry, self._status = self._button("retry"), self._label("moving")
        self._lay_out(self.magnifier, row(self.skip, self.next), self.retry, self._status)

    def show_round(self, touch: TouchRound, *, is_moving: bool) -> None:
        count = len(STATIONS)
        self.heading.set_key(f"{self._key}.heading", number=min(touch.number, count), count=count)
        self._status.setVisible(is_moving or bool(touch.blocked))
        status = "moving" if is_moving else "blocked"
        self._status.set_key(f"{self._key}.{status}", numbers=tuple(touch.blocked))


class RefusedPage(Page):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__(appearance, "refused")
        self._lay_out()


class ResultPage(Page):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__(appearance, "result", heading="", text="good_text")
        self.report, self.accept = PlainLabel(style="muted", wrap=True), self._button("accept", "primary")
        self._lay_out(self.report, self.accept)

    def show_proposal(self, proposal: Proposal) -> None:
        accuracy, wording = proposal.record.accuracy, Wording(self._appearance.language)
        grade = accuracy.grade
        self.heading.set_key(f"{self._key}.{grade}", millimetres=f"{max(accuracy.millimetres, 0.1):.1f}")
        restyle(
            self.heading, "tone", {Grade.GOOD: Tone.SUCCESS, Grade.POOR: Tone.DANGER}.get(grade, Tone.TEXT)
        )
        self.text.set_key(f"{self._key}.{grade}_text")
        self.report.setText("\n\n".join(map(wording.say, proposal.report)))
        self.accept.set_key(f"{self._key}.{'accept_poor' if grade is Grade.POOR else 'accept'}")
