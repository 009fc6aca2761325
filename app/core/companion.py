"""The one object that the window, the terminal and every other front end drive."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from app.core.activity import activity_of
from app.core.bench import Bench
from app.core.bulletin import Bulletin, Listener
from app.core.bus.bus import CommandBus
from app.core.bus.trust import Trust
from app.core.calibration.keeper import Keeper
from app.core.cameras import Cameras
from app.core.clock import Clock
from app.core.consent import Consent
from app.core.consultation import Model
from app.core.conversation import MAIN, Command, Conversation, Conversations, Reading
from app.core.dispatcher import Dispatcher, acknowledge
from app.core.duties.duties import Duties
from app.core.duties.orders import Orders
from app.core.duties.steward import Steward
from app.core.episodes.recorder import Recorder
from app.core.events import (
    Activity,
    ActivityChanged,
    DeskChanged,
    Message,
    Notice,
    PreviewChanged,
    Progress,
    TaskCard,
)
from app.core.finder import Finder
from app.core.interpreter import Interpreter
from app.core.jobs import Jobs
from app.core.learning.learning import Learning
from app.core.manual.control import ManualControl
from app.core.origin import Origin
from app.core.policies.policies import Policies
from app.core.real_arm import Household, RealArm
from app.core.remembering import Remembering
from app.core.safekeeper import Safekeeper
from app.core.shown_desk import ShownDesk
from app.core.trace import Trace
from app.core.turn import Reader, Turn
from app.core.wording import Wording
from app.perception.eyes import Eyes
from app.perception.sentry import Sentry
from app.storage.calibrations import CalibrationStore
from app.storage.checklist import ChecklistStore
from app.storage.database import Database
from app.storage.ledger import Ledger
from app.storage.playbook import Playbook
from app.storage.settings import RealArmSettings, Settings
from app.storage.traces import TraceStore
from robot.arm.link import Body
from robot.language.controls import Control, read_control
from robot.language.interjections import cries_stop
from robot.language.request import Request
from robot.phrase import Language, Phrase
from robot.tasks.outcome import Result, Status
from robot.tasks.parking import park
from robot.tasks.stack import TaskStack
from robot.world.desk import Desk
from robot.world.things import Thing
from scheduler.checklist.book import Checklist

log = logging.getLogger(__name__)


class Companion:
    """Use it from the thread of its asyncio loop. Listeners are called there too."""

    def __init__(
        self, body: Body, clock: Clock, database: Database | None = None, *, is_private: bool = False
    ) -> None:
        """A private Companion keeps traces and uses the playbook, but leaves the chat history alone."""
        self.database = database = database or Database.in_memory()
        playbook = Playbook(database)
        self.activity = ActivityChanged(Activity.READY)
        self.clock = clock
        self._traces = TraceStore(database)
        self._bulletin = Bulletin(clock, None if is_private else database, Language.ENGLISH)
        self._body, self.eyes = body, Eyes(body, clock, self._bulletin, in_process=is_private)
        self._arm = arm = self.eyes.arm
        self.calibration = Keeper(
            self._body, self.eyes, CalibrationStore(database), self._bulletin, clock, is_private=is_private
        )
        self.cameras = Cameras(self._body, self.eyes, self.calibration, self._bulletin, clock)
        stack = TaskStack()
        self.episodes = Recorder(body, arm, stack, self.cameras, self._bulletin, clock)
        self._bench = bench = Bench(arm, arm.awareness, stack, clock, self._update_activity, self.episodes)
        bench.true_desk = lambda: body.desk if body.is_simulated else None
        self.memory = Remembering(self.eyes, None if is_private else database, self._bulletin, clock)
        self._jobs = Jobs(bench, self._bulletin, self._traces, playbook, is_private=is_private)
        self.learning = Learning(database, self._bulletin)
        bench.picker = self.learning.picker
        self.policies = Policies(database, body, self.cameras, clock)
        bench.task_for = self.policies.task_for
        self.manual = ManualControl(arm, bench.stack, clock, database, self._bulletin)
        self.manual.on_change, self.manual.as_episode = self._update_activity, self.episodes.by_hand
        household = Household(self._finish_all, self._park, self._on_other_arm)
        self.real_arm = RealArm(body, bench, household, database, self._bulletin)
        self._simulated_speed, self._real_speed = body.speed, RealArmSettings().speed  # rad/s
        self._sentry = Sentry(self.eyes, self._jobs)
        self._interpreter = Interpreter(playbook, self.policies.register, arm.awareness, clock)
        self.checklist = Checklist(ChecklistStore(database), self._bulletin.publish)
        self._conversations = Conversations(self._bulletin)
        self.finder = Finder(database, self._bulletin, is_private=is_private)
        self.safekeeper = Safekeeper(database, self._bulletin, clock, lambda: self.eyes.is_arm_busy())
        self.steward = Steward(
            self.eyes,
            self.cameras,
            self._jobs,
            self._interpreter,
            self._conversations,
            self.checklist,
            self.learning,
            database,
            clock,
        )
        self.duties = Duties(self.steward, arm, database, self._bulletin, clock)
        self.watch = self.steward.watch
        orders = Orders(self.duties, self.checklist, arm, clock)
        self._dispatcher = Dispatcher(arm, self._jobs, self._interpreter, orders, self.watch)
        self.bus = CommandBus(self, Ledger(database), self._bulletin, clock)
        self.trust = Trust(database, self._bulletin, clock)
        self.consent = Consent(self._bulletin, clock)
        bench.is_trusted = lambda origin: self.trust.until(origin) is not None
        self._jobs.house_rules = lambda: self._conversations[MAIN].focus
        self._shown = ShownDesk(body, self.eyes, self._bulletin)
        self._is_closing = False
        arm.on_change = self._on_arm_change

    @property
    def desk(self) -> Desk:
        """To show and to edit: the simulated desk itself, or what is believed of the real one."""
        return self._shown.current

    @property
    def selected(self) -> str | None:
        """The id of what "this" means."""
        return self._shown.selected

    @property
    def known_desk(self) -> Desk:
        """As tasks know it: by the camera, if they go by that, and never through a cover."""
        return self._arm.desk

    @property
    def tasks(self) -> list[TaskCard]:
        """Those under way, the oldest first."""
        return [job.card.current for job in self._jobs if job.task.needs_arm]

    def offer_to_ask(self) -> None:
        """A front end will show every Confirmation. Until one does, a gateway's L2 step is turned down."""
        self._bench.can_ask = self.consent.can_ask = True

    @property
    def language(self) -> Language:
        """Of the interface. A reply is in the language of its request."""
        return self._bulletin.language

    @language.setter
    def language(self, language: Language) -> None:
        self._bulletin.language = language
        self._update_activity()

    def subscribe(self, listener: Listener) -> Callable[[], None]:
        """Returns a function that unsubscribes."""
        return self._bulletin.subscribe(listener)

    def history(self, conversation: str = MAIN, limit: int = 200, skip: int = 0) -> list[Message]:
        """The newest `limit` messages before the newest `skip`, oldest first."""
        return self._bulletin.messages(conversation, limit, skip)

    async def clear_long_history(self, conversation: str = MAIN) -> None:
        """As `clear_history`, but a part at a time, so that years of it do not stall the loop."""
        while self._bulletin.shorten(conversation):  # noqa: ASYNC110  each round does work
            await asyncio.sleep(0)
        self.clear_history(conversation)

    def clear_history(self, conversation: str = MAIN) -> None:
        self._bulletin.clear(conversation)
        self._conversations[conversation].recent.clear()  # or a model would still be sent it

    async def say(
        self,
        text: str,
        *,
        conversation: str = MAIN,
        plan_only: bool = False,
        approve: bool = False,
        picture: Path | bytes | None = None,
        is_spoken: bool = False,
    ) -> Turn:
        """Returns when the request has ended or waits for the user. It may be called again meanwhile.

        `approve` says yes in advance to whatever would be asked first. Only a front end that speaks for
        the person at this machine may pass it. With a `picture`, the text is a question about that.
        """
        origin = Origin.VOICE if is_spoken else Origin.PERSON
        with self.steward.conversing():
            return await self.receive(
                Command(text, plan_only, approve, picture=picture, origin=origin), conversation
            )

    def is_arm_job(self, text: str) -> bool:
        return self.steward.is_arm_job(text)

    async def run_item(self, item_id: str) -> Turn | None:
        """Say a checklist item as a task. It is ticked once that is verified. None if the item is gone."""
        if (item := self.checklist.get(item_id)) is None:
            return None
        with self.steward.conversing():
            return await self.receive(Command(item.content, item_id=item_id), MAIN)

    def control_in(self, text: str, conversation: str) -> Control | None:
        """The control word that must not wait its turn. A yes or a no is one only to a confirmation."""
        control = self._read_control(text)
        is_answer = control in (Control.YES, Control.NO)
        return None if is_answer and self._jobs.asking(self._conversations[conversation]) is None else control

    def _read_control(self, text: str) -> Control | None:
        is_busy = self.activity.activity in (Activity.PLANNING, Activity.MOVING)
        return Control.STOP if is_busy and cries_stop(text) else read_control(text)

    async def receive(self, command: Command, conversation: str) -> Turn:
        """What `say` and the bus have in common."""
        text = command.text.encode(errors="replace").decode()  # half of a surrogate pair could not be stored
        command = replace(command, text=text)
        control = None if command.request else self._read_control(text)
        if control is Control.CANCEL_ALL and not command.origin.is_remote:
            self.bus.drop_waiting()
        was_busy = control is Control.STOP and self._stop_everything()  # before even saving the message
        if control is None:
            await self._conversations[conversation].interrupt()
        talk = self._hear(text, conversation, has_picture=command.picture is not None)
        if control is Control.STOP:
            talk.question = None
            return acknowledge(talk, text, "stop", was_busy)
        if self._is_closing:
            return talk.tell(text, Result.REFUSED, "task.closing")
        if control is not None:
            return await self._dispatcher.obey(control, command, talk)
        if self.eyes.is_behind and await talk.think(self.eyes.catch_up()) is None:
            return talk.tell(text, Result.CANCELLED, "task.cancelled")
        turn = await self._dispatcher.hear(command, talk, None if command.origin.is_remote else self.selected)
        if turn.status in (Status.NOT_UNDERSTOOD, Status.IMPOSSIBLE):
            talk.focus = talk.focus.without_referents()
        return turn

    async def replay(self, trace: Trace, *, conversation: str = MAIN, approve: bool = False) -> Turn:
        """Put the simulated desk back as a past task found it, and carry out the same request."""
        if not self._body.is_simulated:
            return self._conversations[conversation].tell(trace.text, Result.REFUSED, "real.no_replay")
        await self.set_desk(trace.desk)
        reading = Reading(
            Command(trace.text, trace.plan_only, approve),
            trace.request,
            trace.source,
            needs_confirming=trace.source is not Reader.GRAMMAR and trace.status is not Status.DONE,
        )
        return await self._dispatcher.begin(reading, self._hear(trace.text, conversation))

    async def carry_out(self, request: Request, title: str, conversation: str) -> Trace:
        """A task that the user asked for with a button. Cancelling the wait cancels it."""
        talk = self._conversations[conversation]
        talk.language = self.language
        job = self._jobs.launch(Reading(Command(title), request), talk.focus.begin(self._arm.desk), talk)
        try:
            with self.steward.conversing():
                return await self._jobs.ending(job)
        except asyncio.CancelledError:
            self._jobs.cancel(job)
            raise

    def _hear(self, text: str, name: str, has_picture: bool = False) -> Conversation:
        conversation = self._conversations[name]
        conversation.hear(text, has_picture)
        if not self._jobs:
            self._bulletin.publish(PreviewChanged(None))
        return conversation

    def traces(self, limit: int = 50) -> list[Trace]:
        """The newest first."""
        with self._bulletin.reporting_storage_errors():
            return self._traces.recent(limit)
        return []

    def offer_unfinished(self) -> None:
        """Tell of the tasks that a crash cut short. Each starts again only if the user says it again."""
        for trace in self._jobs.take_unfinished():
            self._conversations[trace.conversation].offer_again(trace.text, self.desk)

    async def confirm(self, confirmation_id: int, approved: bool) -> Turn | None:
        """Answer a Confirmation. Returns None if it had already closed, or was not about the arm."""
        self.consent.answer(confirmation_id, approved)
        return await self._jobs.confirm(confirmation_id, is_approved=approved)

    def stop(self, *, quietly: bool = False) -> bool:
        """Brake the arm, keeping its grip, until `reset`, and end every task. Returns whether any ran."""
        was_busy = self._stop_everything()
        if not (was_busy or quietly):
            self.notice(Phrase("control.nothing_to_stop"))
        return was_busy

    def _stop_everything(self) -> bool:
        if self._is_closing:
            self._arm.stop()  # it may be parking
        had_arm = self._jobs.stop() | self.manual.stop() | self.real_arm.stop()
        had_more = self.bus.drop_waiting() | self._conversations.stop_thinking() | self.consent.stop()
        return had_arm or had_more or self._is_closing

    async def _finish_all(self) -> None:
        self._conversations.stop_thinking()
        await self.manual.finish_moving()
        await self._jobs.finish_all()

    def pause(self) -> None:
        """Bring every task to rest, keeping the grip. New requests still run."""
        self._jobs.set_paused(True)

    def resume(self) -> None:
        self._jobs.set_paused(False)

    def cancel(self, task_id: int | None = None) -> None:
        """End the task with this card, or with no id, every task and any reply that is being written."""
        if task_id is None:
            self.bus.drop_waiting()
            self._conversations.stop_thinking()
        self._jobs.cancel(*(job for job in self._jobs if task_id in (None, job.card.current.id)))

    def call_off(self, conversation: str, *, unless_moving: bool = False) -> bool:
        """End what one conversation has under way. Returns whether there was anything."""
        was_thinking = self._conversations[conversation].stop_thinking()
        return self._jobs.call_off(conversation, unless_moving=unless_moving) or was_thinking

    def cancel_reply(self, conversation: str = MAIN) -> None:
        """End the model's reply that is being written."""
        self._conversations[conversation].stop_thinking()

    async def reset(self) -> None:
        """Clear a halt, and restart the control process if it was lost. Nothing resumes by itself."""
        await self._arm.reset()

    def select(self, thing_id: str | None) -> None:
        """Say what "this" means."""
        self._shown.select(thing_id)

    async def move_thing(self, thing_id: str, x: float, y: float) -> None:
        """Move a thing of the simulated desk by hand, also in the middle of a task."""
        changed = await self._shown.after_dropping(thing_id, x, y)
        if isinstance(changed, Phrase):
            self.notice(changed)
        else:
            if not self._jobs:
                self._bulletin.publish(PreviewChanged(None))
            await self._arm.relocate(changed)
            self.steward.note_moved_by_hand(thing_id)
        self._bulletin.publish(DeskChanged(self.desk))  # also if it is back where it was

    async def set_desk(self, things: Sequence[Thing] | Desk) -> None:
        """End every task and start afresh on another simulated desk. A Desk also brings the arm's pose."""
        await self._finish_all()
        self._forget_desk()
        home = self._arm.kinematics.home
        await self._arm.set_desk(things if isinstance(things, Desk) else Desk(tuple(things), home, home))
        self.steward.note_new_desk()

    def _forget_desk(self) -> None:
        self._conversations.forget_desk()
        self.select(None)
        self._bulletin.publish(PreviewChanged(None))

    def set_model(self, model: Model | None, *, exclusively: bool = False) -> None:
        """Choose what reads the sentences that the grammar cannot or, `exclusively`, all of them."""
        self._interpreter.model, self._interpreter.is_model_only = model, exclusively

    def set_speed(self, speed: float) -> None:
        """Of the simulated arm, in rad/s. Tasks that were rehearsed at the old speed finish at it."""
        self._simulated_speed = speed
        self._choose_speed()

    def _choose_speed(self) -> None:
        self._jobs.speed = self._simulated_speed if self._body.is_simulated else self._real_speed
        if not (self._jobs or self.manual.is_busy):
            self._arm.speed = self._jobs.speed

    def configure(self, settings: Settings) -> None:
        """Take on the settings for the gate, the heartbeat, the duties, the camera and the real arm."""
        self._real_speed = settings.real_arm.speed
        self._choose_speed()
        self.cameras.configure(settings.camera)
        self.episodes.configure(settings.episodes)
        self.steward.configure(settings)
        self.eyes.rests_when_idle = settings.quiet.pause_watching

    async def close(self, *, park_arm: bool = True) -> None:
        """End every task, park the arm and end control. A real arm that cannot be parked is left holding."""
        self._is_closing = True
        self.bus.close()
        self.consent.can_ask = False
        self.consent.stop()
        try:
            await self.duties.close()
            await self._finish_all()
            await self.learning.close()
            if park_arm and self._body.is_simulated:
                await self._park()
            elif park_arm and (problem := await self.real_arm.rest()):
                log.warning("The arm was left holding: %s", Wording(Language.ENGLISH).say(problem))
        finally:
            self.memory.close()
            await self.manual.close()
            await self.episodes.close()
            self.cameras.close()
            await self.eyes.close()
            self.calibration.surveyor.close()
            await self._arm.close()
            await self.safekeeper.close()

    async def _park(self) -> None:
        held = self.desk.held
        await park(self._arm, keep_off=self._conversations.keep_off)
        if held is not None and self.desk.held is None:
            self._conversations.remark(Phrase("task.put_down_to_quit", thing=self.desk[held]), self.desk)

    def notice(self, phrase: Phrase) -> None:
        """Tell the person something in passing. It is kept in no conversation."""
        self._bulletin.publish(Notice(Wording(self.language, self.desk).say(phrase)))

    def _on_other_arm(self) -> None:
        self._bench.caution = None if self._body.is_simulated else Phrase("real.first_motion")
        self._choose_speed()
        self.memory.follow_arm()
        self.cameras.follow_arm()
        self._forget_desk()
        self.steward.note_new_desk()
        self._on_arm_change()

    def _on_arm_change(self) -> None:
        self.real_arm.note_change()
        self._shown.announce_changes()
        self.steward.note_observation()
        self._update_activity()

    def _update_activity(self) -> None:
        self._choose_speed()  # a change waits for the work under way
        work = {job.card.current.progress for job in self._jobs}
        work |= {Progress.RUNNING} if self.manual.is_busy or self.real_arm.is_busy else set()
        current = activity_of(self._arm.halt, work, self.language)
        if current != self.activity:
            self.activity = current
            self._bulletin.publish(current)
