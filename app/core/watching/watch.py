"""Decides what is watched when, and is all that a front end needs of watching."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from app.core.bulletin import Bulletin
from app.core.clock import Clock
from app.core.consultation import Model
from app.core.conversation import Command, Conversation
from app.core.duties.whereabouts import Whereabouts
from app.core.events import Notice
from app.core.turn import Turn
from app.core.watching.envoy import Envoy
from app.core.watching.judge import ModelJudge
from app.core.watching.lookout import Lookout, Shift, rule_of
from app.core.watching.questions import Means, Question
from app.core.watching.reports import Status, Trial
from app.core.watching.viewpoints import BlindError, ScreenView, Snapshot, Viewpoint
from app.core.wording import Wording
from app.storage.database import Database
from app.storage.sent import Purpose, SentLog
from app.storage.settings import Settings, WatchSettings
from robot.phrase import Phrase
from scheduler.conditions import Hold, Reason, WindowMode
from scheduler.duty import Duty, State
from scheduler.engine import Scheduler
from scheduler.gate import Gate
from scheduler.registry import Registry
from scheduler.triggers import Eye, OnSight
from vision.reading.reader import LocalReader
from vision.watching.metrics import prometheus_text
from vision.watching.rules import Rule
from vision.watching.watcher import Watcher


class Watch:
    """Its rules are duties whose trigger is OnSight. With none that can fire, no picture is taken."""

    def __init__(
        self,
        registry: Registry,
        scheduler: Scheduler,
        gate: Gate,
        whereabouts: Whereabouts,
        database: Database,
        bulletin: Bulletin,
        clock: Clock,
    ) -> None:
        self.on_change: Callable[[frozenset[str]], None] = lambda duty_ids: None
        self.screen = ScreenView()
        self.sent = SentLog(database)
        self.envoy = Envoy(self.sent, clock)
        self.vision_model: Model | None = None
        self.lookouts: dict[Eye, Lookout] = {}
        self._registry, self._scheduler, self._gate = registry, scheduler, gate
        self._whereabouts, self._bulletin, self._clock = whereabouts, bulletin, clock
        self._reader = LocalReader()
        self._settings = Settings()
        self._judges: dict[Eye, ModelJudge] = {}
        self._told: dict[Eye, Phrase | None] = {}
        self.attach(Eye.SCREEN, self.screen)

    def attach(self, eye: Eye, viewpoint: Viewpoint) -> None:
        self.lookouts[eye] = Lookout(
            viewpoint,
            self._reader,
            self._clock,
            partial(self._rules_in_force, eye),
            self._scheduler.note_observed,
            partial(self._note_lookout, eye),
        )

    @property
    def is_looking(self) -> bool:
        return any(lookout.is_looking for lookout in self.lookouts.values())

    @property
    def sees_screen(self) -> bool:
        return self.lookouts[Eye.SCREEN].is_looking

    def configure(self, settings: Settings) -> None:
        self._settings, self.screen.settings = settings, settings.screen

    def set_vision_model(self, model: Model | None) -> None:
        self.vision_model = model
        self._judges = {eye: self._judge(model, eye, self._take_call) for eye in Eye} if model else {}
        self.on_change(self.rule_ids())

    def rules(self, eye: Eye | None = None) -> Iterator[tuple[Duty, OnSight]]:
        for duty in self._registry:
            if isinstance(duty.trigger, OnSight) and eye in (None, duty.trigger.eye):
                yield duty, duty.trigger

    def rule_ids(self) -> frozenset[str]:
        return frozenset(duty.id for duty, _ in self.rules())

    def obstacle(self, duty: Duty) -> Hold | None:
        """What keeps a rule from being watched for, beside its own conditions and the gate."""
        if not isinstance(rule := duty.trigger, OnSight):
            return None
        if reason := self._reason_not_to_look(rule):
            return Hold(reason)
        lookout = self.lookouts[rule.eye]
        return Hold(Reason.CANNOT_SEE) if lookout.trouble and not lookout.is_looking else None

    def status(self, eye: Eye) -> Status:
        """What an eye is doing, or the first thing that keeps it from looking."""
        if not self._settings_of(eye).watch:
            return Status.OFF
        if (lookout := self.lookouts.get(eye)) is None:
            return Status.ABSENT
        if lookout.is_looking:
            return Status.WATCHING
        if self._gate.rules.pause_watching:
            return Status.PAUSED
        reasons = {
            self._reason_not_to_look(rule) for duty, rule in self.rules(eye) if duty.state is State.ENABLED
        }
        if not reasons:
            return Status.NO_RULE
        if None not in reasons:
            return Status.WINDOW_MODE if Reason.WINDOW_MODE in reasons else Status.NO_VISION_MODEL
        if not self._scheduler.is_started:
            return Status.RUN_ELSEWHERE
        if lookout.trouble:
            return Status.BLIND
        return Status.STARTING if self._rules_in_force(eye) else Status.CONDITIONS

    def update(self) -> None:
        """Start and stop looking, after any change to the rules, the settings or the window's mode."""
        for eye, lookout in self.lookouts.items():
            lookout.work(self._shift(eye) if any(self._watchable(eye)) else None)

    async def test(self, rule: OnSight, snapshot: Snapshot) -> Trial:
        """Whether the snapshot shows it now. Nothing fires. `lookout.explain` words what it raises."""
        model = self.vision_model if self._has_judge(rule.eye) else None
        if rule.description and model is None:
            raise BlindError(Phrase("duty.caveat.no_vision_model"))
        judge = self._judge(model, rule.eye, lambda rules: True) if model else None
        watcher = Watcher(self.lookouts[rule.eye].viewpoint.new_gate(), self._reader, judge)
        tried = rule_of("", rule, snapshot)
        is_there = await watcher.present(snapshot.frame, tried) is not None
        lines = await watcher.lines(snapshot.frame, tried)
        return Trial(is_there, lines, tried.hits(lines))

    async def answer(self, command: Command, conversation: Conversation, chat_model: Model | None) -> Turn:
        """A question about the command's picture, or else about the screen."""
        means = Means(self.screen.look, self._reader, self.envoy, chat_model, self.vision_model)
        return await Question(command, conversation, means, self._clock).answer()

    def prometheus(self) -> str:
        return prometheus_text({eye.value: lookout.metrics for eye, lookout in self.lookouts.items()})

    async def close(self) -> None:
        for lookout in self.lookouts.values():
            await lookout.close()
        self.screen.release()
        self._reader.close()

    def _settings_of(self, eye: Eye) -> WatchSettings:
        return self._settings.screen if eye is Eye.SCREEN else self._settings.camera

    def _has_judge(self, eye: Eye) -> bool:
        return eye in self._judges and self._settings_of(eye).use_model

    def _reason_not_to_look(self, rule: OnSight) -> Reason | None:
        if rule.eye not in self.lookouts or not self._settings_of(rule.eye).watch:
            return Reason.EYE_OFF
        if rule.description and not self._has_judge(rule.eye):
            return Reason.NO_VISION_MODEL
        # Only the process that runs the duties knows the mode that counts.
        is_classic = self._scheduler.is_started and self._whereabouts.mode is WindowMode.CLASSIC
        if rule.eye is Eye.SCREEN and is_classic and not self._settings.screen.in_classic:
            return Reason.WINDOW_MODE
        return None

    def _watchable(self, eye: Eye) -> Iterator[tuple[Duty, OnSight]]:
        if self._scheduler.is_started and not self._gate.rules.pause_watching:
            for duty, rule in self.rules(eye):
                if duty.state is State.ENABLED and self._reason_not_to_look(rule) is None:
                    yield duty, rule

    def _rules_in_force(self, eye: Eye) -> dict[str, OnSight]:
        situation = self._whereabouts.situation()
        return {duty.id: rule for duty, rule in self._watchable(eye) if not duty.conditions.hold(situation)}

    def _shift(self, eye: Eye) -> Shift:
        settings = self._settings_of(eye)
        judge = self._judges[eye] if self._has_judge(eye) else None
        return Shift(settings.interval, self._settings.screen.hash, judge, framing=settings)

    def _judge(self, model: Model, eye: Eye, take_call: Callable[[Sequence[Rule]], bool]) -> ModelJudge:
        return ModelJudge(model, self.envoy, Purpose(f"{eye}_rule"), self._clock, take_call)

    def _take_call(self, rules: Sequence[Rule]) -> bool:
        """An unprompted call passes the gate like anything else."""
        duty, local = self._registry.get(rules[0].id), self._whereabouts.situation().local
        if duty is None or self._gate.hold(duty, local) or not self._gate.take_model_call():
            return False
        self.on_change(frozenset())
        return True

    def _note_lookout(self, eye: Eye) -> None:
        trouble = self.lookouts[eye].trouble
        if trouble is not None and trouble != self._told.get(eye):
            notice = Phrase(f"watch.trouble.{eye}", trouble=trouble)
            self._bulletin.publish(Notice(Wording(self._bulletin.language).say(notice)))
        self._told[eye] = trouble
        self.on_change(self.rule_ids())
