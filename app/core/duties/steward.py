"""Runs the duties of one process: tells the scheduler what happens, and does the work that it calls for."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from app.core.cameras import Cameras
from app.core.clock import Clock
from app.core.conversation import MAIN, Conversation, Conversations
from app.core.duties.arm_work import ArmDuties, duty_of
from app.core.duties.heartbeat import beat
from app.core.duties.notices import add_to_list, give_notice
from app.core.duties.reminders import DueItems, remind
from app.core.duties.requests import read_job
from app.core.duties.whereabouts import Whereabouts
from app.core.events import DutiesChanged, Event, WatchingChanged
from app.core.interpreter import Interpreter
from app.core.job import Job
from app.core.jobs import Jobs
from app.core.learning.learning import Learning
from app.core.learning.weekly import WEEKLY_LESSON, take_weekly_lesson
from app.core.trace import Trace
from app.core.watching.camera_view import CameraView
from app.core.watching.desk_rules import DeskRules
from app.core.watching.watch import Watch
from app.perception.eyes import Eyes
from app.storage.database import Database
from app.storage.duties import DutyStore
from app.storage.records import Memo
from app.storage.settings import HeartbeatSettings, Settings
from robot.language.paraphrase import paraphrase
from robot.language.request import Request
from robot.phrase import Language
from robot.planning.grounding import Focus
from robot.tasks.outcome import Status
from scheduler.checklist.book import Checklist, ChecklistChanged
from scheduler.checklist.item import ItemStatus
from scheduler.conditions import Conditions, Hold, Hours, Reason, Situation, WindowMode
from scheduler.duty import AddToList, ArmWork, BuiltIn, Duty, Firing, Remind, Report, State
from scheduler.engine import Scheduler
from scheduler.feuds import USER
from scheduler.gate import Gate, Rules, Spent
from scheduler.heartbeat.review import Heartbeat, Memory
from scheduler.language.orders import DESK_CHANGED
from scheduler.registry import Registry
from scheduler.triggers import Eye, Observed, OnEvent, OnSight

HEARTBEAT = "heartbeat"
DUE_ITEMS = "due_items"
_STARTED, _ENDED = "conversation_started", "conversation_ended"


class Steward:
    """Implements the scheduler's `Host`."""

    def __init__(
        self,
        eyes: Eyes,
        cameras: Cameras,
        jobs: Jobs,
        interpreter: Interpreter,
        conversations: Conversations,
        checklist: Checklist,
        learning: Learning,
        database: Database,
        clock: Clock,
    ) -> None:
        arm, bulletin = eyes.arm, conversations.bulletin
        self.store = DutyStore(database, bulletin.complain)
        self.registry = Registry(self.store, clock)
        self.whereabouts = Whereabouts(clock)
        self.watching = WatchingChanged(is_watching=False, is_paused=False)
        self._spent = Memo(database, "gate.spent", Spent(), bulletin.complain)
        self._memory = Memo(database, "heartbeat.memory", Memory(), bulletin.complain)
        self.gate = Gate(clock, self._spent)
        self.scheduler = Scheduler(self.registry, self.gate, clock, self)
        self.arm_duties = ArmDuties(arm, jobs, self.registry, clock)
        self.watch = Watch(
            self.registry, self.scheduler, self.gate, self.whereabouts, database, bulletin, clock
        )
        self.watch.on_change = self.show
        self.watch.attach(Eye.CAMERA, CameraView(cameras, eyes))
        self._desk_rules = DeskRules(eyes, cameras, self.scheduler, clock)
        self._eyes, self._observed = eyes, arm.desk
        self._arm, self._interpreter, self._conversations = arm, interpreter, conversations
        self._bulletin, self._checklist, self._clock = bulletin, checklist, clock
        self._learning = learning
        self._due_items = DueItems(checklist, clock, self.is_arm_job)
        self._heartbeat = Heartbeat(checklist, clock, self._memory, self.is_arm_job)
        self._heartbeat_settings = HeartbeatSettings()
        jobs.on_finished = self._note_job
        bulletin.subscribe(self._note_event)

    def is_arm_job(self, text: str) -> bool:
        return isinstance(read_job(text, self._arm.desk), Request)

    def configure(self, settings: Settings) -> None:
        quiet = settings.quiet
        self.gate.rules = Rules(
            quiet.do_not_disturb,
            quiet.pause_watching,
            Hours.read(quiet.hours),
            quiet.keep_appointments,
            quiet.most_per_hour,
            quiet.model_calls_per_day,
        )
        self.arm_duties.asks_in_simulation = settings.duties.ask_in_simulation
        self._heartbeat_settings = settings.heartbeat
        self.watch.configure(settings)
        self._desk_rules.may_use_camera = settings.camera.watch
        if self.scheduler.is_started:
            self._list_built_in_duties()
        self.scheduler.watcher.relist()
        self.scheduler.wake()
        self.show(frozenset(duty.id for duty in self.registry if duty.watches))

    def refresh(self) -> None:
        """Read what another process may have written."""
        with self._bulletin.reporting_storage_errors():
            self._checklist.refresh()
        with self._bulletin.reporting_storage_errors():
            self.registry.refresh()
        if not self.scheduler.is_started:
            self._spent.refresh()
            self._memory.refresh()

    def start(self) -> None:
        with self._bulletin.reporting_storage_errors():
            self.store.drop_orphans()
        self._list_built_in_duties()
        self.scheduler.start()
        self._await_next_item()
        self.scheduler.emit(DESK_CHANGED)  # while nothing watched it
        self.show(frozenset(duty.id for duty in self.registry))

    async def close(self) -> None:
        await self.scheduler.close()
        await self.watch.close()
        self._desk_rules.close()

    def set_window_mode(self, mode: WindowMode) -> None:
        self.whereabouts.mode = mode
        self.scheduler.wake()
        self.show(self.watch.rule_ids())

    @contextmanager
    def conversing(self) -> Iterator[None]:
        """Around each turn."""
        user = self.whereabouts
        user.open_turns += 1
        user.last_input = self._clock.monotonic()
        self.scheduler.emit(_STARTED)
        try:
            yield
        finally:
            user.open_turns -= 1
            user.last_turn = self._clock.monotonic()
            if not user.open_turns:
                self.scheduler.emit(_ENDED)

    def note_moved_by_hand(self, thing_id: str) -> None:
        self.arm_duties.feuds.note_move(USER, [thing_id])
        self.scheduler.emit(DESK_CHANGED)

    def note_observation(self) -> None:
        """What changes while the arm has no task is someone else's doing."""
        before, desk = self._observed, self._arm.desk
        if self._eyes.is_arm_busy():
            return
        moved = desk.moved_since(before)
        if moved or len(desk.things) != len(before.things):
            self._observed = desk
            self.arm_duties.feuds.note_move(USER, [thing.id for thing in moved])
            self.scheduler.emit(DESK_CHANGED)
            self._desk_rules.note_change()

    def note_new_desk(self) -> None:
        self._desk_rules.note_change()
        self.arm_duties.feuds.forget()
        self.scheduler.emit(DESK_CHANGED)

    def situation(self) -> Situation:
        return self.whereabouts.situation()

    def obstacle(self, duty: Duty) -> Hold | None:
        if not isinstance(duty.action, ArmWork):
            return None
        if any(isinstance(other.action, ArmWork) for other in self.scheduler.running.values()):
            return Hold(Reason.ARM_BUSY)
        return self.arm_duties.obstacle()

    def blindness(self, duty: Duty) -> Hold | None:
        if not isinstance(duty.trigger, OnSight):
            return None
        return self.watch.obstacle(duty) or duty.conditions.hold(self.situation())

    async def perform(self, firing: Firing) -> Report:
        duty, chat = firing.duty, self._conversations[MAIN]
        language = chat.language if isinstance(duty.action, BuiltIn) else Language(duty.language)
        # Its own conversation, so that "it" and "again" stay the user's. What they have forbidden holds.
        focus = Focus(keep_off=chat.focus.keep_off, bars=chat.focus.bars)
        voice = Conversation(MAIN, language, self._bulletin, focus, is_unprompted=not firing.is_manual)
        match duty.action:
            case ArmWork() as work:
                if self._eyes.is_behind:
                    await self._eyes.catch_up()
                return await self.arm_duties.perform(firing, work, voice, chat)
            case AddToList(text):
                return add_to_list(firing, text, voice, self._checklist, self._clock)
            case Remind(text) if isinstance(duty.trigger, Observed):
                return give_notice(firing, text, voice)
            case Remind() as reminder:
                return remind(firing, reminder, voice, self._clock)
        if duty.id == WEEKLY_LESSON.id:
            return await take_weekly_lesson(self._learning, voice)
        if duty.id == HEARTBEAT:
            return await beat(
                self._heartbeat, self._heartbeat_settings, self._interpreter.model, self.gate, voice
            )
        try:
            return self._due_items.announce(voice)
        finally:
            self._await_next_item()

    def show(self, duty_ids: frozenset[str]) -> None:
        self._update_watching()
        self._bulletin.publish(DutiesChanged(duty_ids))
        if DUE_ITEMS in duty_ids:
            self._await_next_item()  # it may have been enabled again

    def _update_watching(self) -> None:
        is_paused = self.gate.rules.pause_watching
        watchers = [
            duty
            for duty in (self.registry if self.scheduler.is_started and not is_paused else ())
            if duty.watches
            and duty.state is State.ENABLED
            and not self.registry.progress(duty.id).is_finished
        ]
        self._desk_rules.watch(watchers)
        self.watch.update()
        has_watch = any(not isinstance(duty.trigger, OnSight) for duty in watchers)
        watching = WatchingChanged(has_watch or self.watch.is_looking, is_paused, self.watch.sees_screen)
        if watching != self.watching:
            self.watching = watching
            self._bulletin.publish(watching)

    def _list_built_in_duties(self) -> None:
        settings = self._heartbeat_settings
        heartbeat = Duty(
            OnEvent(_ENDED, settings.delay_minutes * 60, cancelled_by=_STARTED),
            BuiltIn(),
            Conditions(active_hours=Hours.read(settings.active_hours), outside_conversation=True),
            id=HEARTBEAT,
        )
        due_items = Duty(OnEvent("item_due"), BuiltIn(is_appointment=True), id=DUE_ITEMS)
        for duty in (WEEKLY_LESSON, heartbeat, due_items):
            listed = self.registry.get(duty.id)
            if listed is None or listed != (duty := replace(duty, state=listed.state)):
                with self._bulletin.reporting_storage_errors():
                    self.registry.save(duty)

    def _await_next_item(self) -> None:
        if not self.scheduler.is_started or self.registry.get(DUE_ITEMS) is None:
            return
        if (due := self._due_items.next_due()) != self.registry.progress(DUE_ITEMS).due:
            self.scheduler.set_due(DUE_ITEMS, due)

    def _note_event(self, event: Event) -> None:
        if isinstance(event, ChecklistChanged):
            self._await_next_item()

    def _note_job(self, job: Job, trace: Trace) -> None:
        command = job.reading.command
        self.scheduler.wake()  # the arm may be free now
        self._observed = self._arm.desk if job.task.has_moved else self._observed
        self._desk_rules.note_change(() if command.plan_only else job.task.handled)
        if command.plan_only:
            return
        if job.task.has_moved:
            self.scheduler.emit(DESK_CHANGED)
        if duty_of(job) is None:
            self.arm_duties.feuds.note_move(USER, job.task.handled)
        item = self._checklist.get(command.item_id or "")
        if item is not None and item.content == command.text and trace.status is Status.DONE:
            with self._bulletin.reporting_storage_errors():
                self._checklist.change(item.id, status=ItemStatus.DONE)
        if self.scheduler.is_started and job.task.needs_arm:
            self._note_loose_end(job, trace)

    def _note_loose_end(self, job: Job, trace: Trace) -> None:
        is_loose = job.has_failed or job.went_unanswered
        if not is_loose and trace.status is not Status.DONE:
            return
        sentence, language = trace.text, job.conversation.language
        if read_job(sentence, trace.desk) != trace.request:  # such as "put it there"
            sentence = paraphrase(trace.request, language).rstrip(".。")
        self._heartbeat.note_task(sentence, trace.reply if is_loose else None)
        if is_loose and not self.whereabouts.open_turns:
            self.scheduler.emit(_ENDED)
