"""OpenClaw's skills: which there are, turning one on or off, and installing another."""

from __future__ import annotations

from collections.abc import Awaitable

from app.core.origin import Origin
from app.gateways.openclaw.listings import Skill
from app.ui.controls import STRETCH, Button, Label, Switch, column, framed, row
from app.ui.duties.parts import Badge, Line
from app.ui.fields import TextField
from app.ui.look.palette import Tone
from app.ui.openclaw.page import Context, Page, Shelf

_LOOKS = {
    "ready": ("step-done", Tone.SUCCESS),
    "off": ("step-cancelled", Tone.MUTED),
    "lacking": ("step-pending", Tone.MUTED),
}


def _state_of(skill: Skill) -> str:
    return "off" if skill.disabled else "ready" if skill.eligible else "lacking"


class SkillsPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        appearance = self.appearance
        self._skills: dict[str, Skill] = {}
        self.source = TextField(appearance, "openclaw.skill.source", "openclaw.skill.placeholder")
        self.source.textChanged.connect(self.refresh)
        self.install = Button(appearance, "openclaw.skill.install")
        self.install.clicked.connect(lambda: self._list_after(self._install()))
        self.reload = Button(appearance, "openclaw.skill.reload")
        self.reload.clicked.connect(lambda: self._list_after(None))
        self.shelf = Shelf(appearance, "openclaw.page.skills")
        self.shelf.currentRowChanged.connect(self.refresh)
        self.title, self.badge, self.about, self.lacks = Line("strong"), Badge(), Line(), Line("smallPrint")
        self.switch = Switch(appearance, "openclaw.skill.use", "openclaw.skill.use")
        self.switch.clicked.connect(self._toggle)
        self._details = framed(column(row(self.title, self.badge), self.about, self.lacks, self.switch))
        caution = Label(appearance, "openclaw.skill.caution", "hint", wrap=True)
        listing = row(self.shelf, column(self._details, STRETCH, row(STRETCH, self.reload)), spacing=14)
        self.setLayout(column(row(self.source, self.install), caution, 4, listing))

    def enter(self) -> None:
        if not self._skills and self.is_free:
            self._list_after(None)

    def refresh(self) -> None:
        text = self.appearance.text
        self.install.setEnabled(self.is_free and bool(self.source.text().strip()))
        self.reload.setEnabled(self.is_free)
        self.shelf.show_rows({name: (name, *_LOOKS[_state_of(each)]) for name, each in self._skills.items()})
        skill = self._skills.get(self.shelf.chosen or "")
        self._details.setVisible(skill is not None)
        if skill is not None:
            self.title.show_text(skill.name)
            self.badge.show_text(text(f"openclaw.skill.{_state_of(skill)}"), _LOOKS[_state_of(skill)][1])
            self.about.show_text(skill.description)
            lacks = ", ".join(name for names in skill.missing.values() for name in names)
            self.lacks.show_text(lacks and text("openclaw.skill.lacks", names=lacks), Tone.WARNING)
            self.switch.setEnabled(self.is_free)
            if not self.is_waiting:
                self.switch.setChecked(not skill.disabled)

    async def _install(self) -> None:
        await self.openclaw.install_skill(self.source.text(), Origin.PERSON)
        self.source.clear()

    def _toggle(self, is_on: bool) -> None:
        self._list_after(self.openclaw.toggle_skill(self.shelf.chosen or "", is_on, Origin.PERSON))

    def _list_after(self, change: Awaitable[None] | None) -> None:
        async def carry_out() -> None:
            if change is not None:
                await change
            skills = sorted(await self.openclaw.skills(), key=lambda each: (not each.eligible, each.name))
            self._skills = {skill.name: skill for skill in skills}

        self.attempt(carry_out())
