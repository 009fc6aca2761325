"""Turning OpenClaw on, and the one next step from wherever it stands."""

from __future__ import annotations

from PySide6.QtCore import Qt

from app.core.origin import Origin
from app.gateways.openclaw.installation import OpenClawStatus, Stage
from app.gateways.openclaw.program import VERSION
from app.ui.controls import STRETCH, Button, Label, Switch, column, framed, row
from app.ui.dialogs.settings_fields import Setting, SettingSwitch, SettingText
from app.ui.duties.parts import Badge, Line
from app.ui.fields import form, scrolling
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.openclaw.page import CONFIGURED, Context, Page

_TONES = {Stage.RUNNING: Tone.SUCCESS, Stage.STARTING: Tone.ACCENT}


def _path_field(appearance: Appearance, setting: Setting) -> SettingText:
    key = f"openclaw.place.{setting.name}"
    return SettingText(appearance, key, f"{key}_empty", setting, str.strip, is_long=True)


def _step_of(status: OpenClawStatus) -> str:
    """Names the advice, and the button that goes with it."""
    if status.stage is Stage.MISSING:
        return "install" if status.node_fits else "get_node"
    if status.stage is Stage.RUNNING and not status.started_by_deskhand:
        return "leave"
    if status.stage is Stage.STOPPED and not status.set_up_by_deskhand:
        return "start_theirs"
    return str(status.stage)


class StatusPage(Page):
    needs = tuple(Stage)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        appearance, openclaw, me = self.appearance, self.openclaw, Origin.PERSON
        enabled = Setting(context.preferences, "openclaw", "enabled")
        self.switch = SettingSwitch(appearance, "openclaw.enable", "openclaw.about", enabled)
        self.badge = Badge()
        self.advice = Label(appearance, "openclaw.advice.unknown", wrap=True)
        self.install = Button(appearance, "openclaw.install", "primary")
        self.install.clicked.connect(lambda: self.attempt(openclaw.install(me)))
        self.set_up = Button(appearance, "openclaw.set_up", "primary")
        self.set_up.clicked.connect(lambda: self.attempt(openclaw.set_up(me)))
        self.start = Button(appearance, "openclaw.start", "primary")
        self.start.clicked.connect(lambda: self.attempt(openclaw.start()))
        self.stop = Button(appearance, "openclaw.stop")
        self.stop.clicked.connect(lambda: self.attempt(openclaw.stop()))
        self.update_model = Button(appearance, "openclaw.update_model")
        self.update_model.clicked.connect(lambda: self.attempt(openclaw.set_up(me)))
        self.replace = Button(appearance, "openclaw.replace")
        self.replace.clicked.connect(lambda: self.attempt(openclaw.set_up(me, replace=True)))
        self.look_again = Button(appearance, "openclaw.look_again")
        self.look_again.clicked.connect(lambda: self.attempt(openclaw.refresh(afresh=True)))
        self.register = Switch(appearance, "openclaw.register", "openclaw.register_hint")
        self.register.clicked.connect(lambda is_on: self.attempt(openclaw.register(is_on, me)))
        self.facts = {name: Line() for name in ("program", "node", "model", "folder")}
        self.places = {
            name: _path_field(appearance, Setting(context.preferences, "openclaw", name))
            for name in ("node_folder", "program", "folder")
        }
        self._lay_out()

    def _lay_out(self) -> None:
        appearance = self.appearance
        steps = (self.install, self.set_up, self.start, self.stop, self.update_model, self.replace)
        facts = form(appearance, {f"openclaw.fact.{name}": line for name, line in self.facts.items()})
        facts.setVerticalSpacing(3)
        self._facts = framed(column(facts))
        buttons = row(self.badge, STRETCH, *steps, self.look_again)
        buttons.setAlignment(self.badge, Qt.AlignmentFlag.AlignVCenter)
        card = column(buttons, self.advice, self._facts, spacing=10, margins=(14, 12, 14, 12))
        register_hint = Label(appearance, "openclaw.register_hint", "hint", wrap=True)
        self._sharing = framed(column(self.register, register_hint, spacing=2))
        places = form(appearance, {f"openclaw.place.{name}": field for name, field in self.places.items()})
        whereabouts = column(Label(appearance, "openclaw.places", "caption"), places, spacing=6)
        self._when_on = framed(column(framed(card, "task"), self._sharing, whereabouts, spacing=14))
        about = column(self.switch, Label(appearance, "openclaw.about", "hint", wrap=True), spacing=2)
        self.setLayout(
            column(scrolling(column(about, self._when_on, STRETCH, spacing=14, margins=(0, 0, 6, 0))))
        )

    def refresh(self) -> None:
        status, text = self.openclaw.status, self.appearance.text
        stage, step = status.stage, _step_of(status)
        self._when_on.setVisible(stage is not Stage.OFF)
        if stage is Stage.OFF:
            return
        self.badge.show_text(text(f"openclaw.stage.{stage}"), _TONES.get(stage, Tone.MUTED))
        self.advice.set_key(f"openclaw.advice.{step}", version=VERSION, port=status.port)
        for button, is_shown in (
            (self.install, step == "install"),
            (self.set_up, stage is Stage.NOT_SET_UP),
            (self.start, stage is Stage.STOPPED),
            (self.stop, status.started_by_deskhand),
            (self.update_model, stage is Stage.STOPPED and status.set_up_by_deskhand),
            (self.replace, step == "start_theirs"),
            (self.look_again, stage is Stage.MISSING),
        ):
            button.setVisible(is_shown)
            button.setEnabled(self.is_free)
        self._sharing.setVisible(stage in CONFIGURED)
        self.register.setEnabled(self.is_free)
        if not self.is_waiting:
            self.register.setChecked(status.mcp_registered)
        self._facts.setVisible(stage is not Stage.UNKNOWN)
        self._show_facts(status)

    def _show_facts(self, status: OpenClawStatus) -> None:
        text = self.appearance.text
        absent = text("openclaw.fact.absent")
        program = f"{status.version or text('openclaw.fact.broken')} · {status.program}"
        self.facts["program"].show_text(program if status.program else absent)
        node = status.node if status.node_fits else text("openclaw.fact.unfit", version=status.node)
        self.facts["node"].show_text(
            node if node and status.node else absent, Tone.TEXT if status.node_fits else Tone.DANGER
        )
        self.facts["model"].show_text(status.model or text("openclaw.fact.none"))
        self.facts["folder"].show_text(status.folder or "")
