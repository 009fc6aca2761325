"""The one object that the window, the terminal and every other front end drive."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence

from app.core.bulletin import Bulletin, History, Listener
from app.core.clock import Clock
from app.core.conversation import Command, Conversation
from app.core.dispatcher import Dispatcher
from app.core.events import (
    Activity,
    ActivityChanged,
    DeskChanged,
    Message,
    Notice,
    PreviewChanged,
    Progress,
    Role,
    SelectionChanged,
)
from app.core.job import Bench
from app.core.turn import Turn
from app.core.wording import Wording
from robot.arm.link import ArmLink
from robot.language.controls import Control, read_control
from robot.language.parser import language_of
from robot.phrase import Language, Phrase
from robot.safety.guard import Cause
from robot.tasks.custody import explain
from robot.tasks.outcome import Finding, Result
from robot.tasks.parking import park
from robot.tasks.rearranging import dropped_at
from robot.tasks.stack import TaskStack
from robot.world.desk import Desk
from robot.world.things import Thing

MAIN = "main"
_ACTIVITIES = {
    Progress.RUNNING: Activity.MOVING,
    Progress.PLANNING: Activity.PLANNING,
    Progress.WAITING: Activity.WAITING,
}


class Companion:
    """Use it from the thread of its asyncio loop. Listeners are called there too."""

    def __init__(
        self,
        arm: ArmLink,
        clock: Clock,
        history: History | None = None,
        language: Language = Language.ENGLISH,
    ) -> None:
        self.selected: str | None = None
        self.activity = ActivityChanged(Activity.READY)
        self._arm = arm
        self._speed = arm.speed
        self._bulletin = Bulletin(clock, history, language)
        self._dispatcher = Dispatcher(Bench(arm, TaskStack(), clock, self._update_activity))
        self._conversations: dict[str, Conversation] = {}
        self._shown = arm.desk
        self._is_closing = False
        arm.on_change = self._on_arm_change

    @property
    def desk(self) -> Desk:
        return self._arm.desk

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

    def clear_history(self, conversation: str = MAIN) -> None:
        self._bulletin.clear(conversation)

    async def say(
        self, text: str, *, conversation: str = MAIN, plan_only: bool = False, approve: bool = False
    ) -> Turn:
        """Returns when the request has ended or waits for the user. It may be called again meanwhile.

        `approve` says yes in advance to whatever would be asked first. Only a front end that speaks for
        the person at this machine may pass it.
        """
        control = read_control(text)
        was_busy = control is Control.STOP and self._dispatcher.stop()  # before even saving the message
        talk = self._conversation(conversation)
        talk.language = language_of(text, talk.language)
        self._bulletin.post(conversation, Role.USER, text)
        if self._is_closing:
            return talk.reply(text, [Finding(Result.REFUSED, Phrase("task.closing"))], self.desk)
        if control is Control.STOP:
            talk.question = None
            finding = (
                Finding(Result.DONE, Phrase("control.stop"))
                if was_busy
                else Finding(Result.ANSWERED, Phrase("control.nothing_to_stop"))
            )
            return talk.reply(text, [finding], self.desk)
        if control is not None:
            return await self._dispatcher.obey(control, text, talk)
        if not self._dispatcher.jobs:
            self._arm.speed = self._speed
            self._bulletin.publish(PreviewChanged(None))
        return await self._dispatcher.hear(Command(text, plan_only, approve), talk, self.selected)

    async def confirm(self, confirmation_id: int, approved: bool) -> Turn | None:
        """Answer a Confirmation. Returns None if it had already closed."""
        for job in self._dispatcher.jobs:
            if job.confirmation is not None and job.confirmation.id == confirmation_id:
                turn = job.next_turn()
                job.decide(None if approved else Phrase("confirm.denied"))
                return await turn
        return None

    def stop(self) -> None:
        """Brake the arm, keeping its grip, and end every task. It stays halted until `reset`."""
        if self._is_closing:
            self._arm.stop()  # it may be parking
        elif not self._dispatcher.stop():
            self._notice(Phrase("control.nothing_to_stop"))

    async def reset(self) -> None:
        """Clear a halt, and restart the control process if it was lost. Nothing resumes by itself."""
        await self._arm.reset()

    def select(self, thing_id: str | None) -> None:
        """Say what "this" means."""
        thing_id = thing_id if thing_id in self.desk else None
        if thing_id != self.selected:
            self.selected = thing_id
            self._bulletin.publish(SelectionChanged(thing_id))

    async def move_thing(self, thing_id: str, x: float, y: float) -> None:
        """Move a thing of the simulated desk by hand, also in the middle of a task."""
        changed = await asyncio.to_thread(dropped_at, self.desk, thing_id, x, y)
        if isinstance(changed, Phrase):
            self._notice(changed)
        else:
            if not self._dispatcher.jobs:
                self._bulletin.publish(PreviewChanged(None))
            await self._arm.relocate(changed)
        self._bulletin.publish(DeskChanged(self.desk))  # also if it is back where it was

    async def set_desk(self, things: Sequence[Thing]) -> None:
        """End every task and start afresh on another simulated desk."""
        await self._dispatcher.finish_all()
        self._conversations.clear()
        self.select(None)
        self._bulletin.publish(PreviewChanged(None))
        await self._arm.set_desk(things)

    def set_speed(self, speed: float) -> None:
        """In rad/s. Tasks that were rehearsed at the old speed finish at it."""
        self._speed = speed

    async def close(self, *, park_arm: bool = True) -> None:
        """End every task, park the arm and end the control process."""
        self._is_closing = True
        try:
            await self._dispatcher.finish_all()
            if park_arm:
                await park(self._arm)
        finally:
            await self._arm.close()

    def _conversation(self, name: str) -> Conversation:
        if name not in self._conversations:
            self._conversations[name] = Conversation(name, self.language, self._bulletin)
        return self._conversations[name]

    def _notice(self, phrase: Phrase) -> None:
        self._bulletin.publish(Notice(Wording(self.language, self.desk).say(phrase)))

    def _on_arm_change(self) -> None:
        if self.desk != self._shown:
            self._shown = self.desk
            self._bulletin.publish(DeskChanged(self.desk))
        self._update_activity()

    def _update_activity(self) -> None:
        if (halt := self._arm.halt) is not None:
            activity = Activity.LOST if halt.cause is Cause.CONTROL_LOST else Activity.HALTED
            current = ActivityChanged(activity, Wording(self.language).say(explain(halt)))
        else:
            states = {job.card.progress for job in self._dispatcher.jobs}
            busy = (activity for progress, activity in _ACTIVITIES.items() if progress in states)
            current = ActivityChanged(next(busy, Activity.READY))
        if current != self.activity:
            self.activity = current
            self._bulletin.publish(current)
