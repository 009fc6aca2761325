"""Sends events to every front end, and keeps the messages among them."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from app.core.clock import Clock
from app.core.events import Event, Message, Notice, Role
from app.core.wording import Wording
from app.storage.database import Database, StorageError
from robot.phrase import Language

log = logging.getLogger(__name__)

Listener = Callable[[Event], None]


class Bulletin:
    def __init__(self, clock: Clock, history: Database | None, language: Language) -> None:
        self.language = language  # of the interface
        self._clock = clock
        self._history = history
        self._listeners: list[Listener] = []
        self._unsaved: list[Message] = []
        self._last_complaint = ""

    def subscribe(self, listener: Listener) -> Callable[[], None]:
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def publish(self, event: Event) -> None:
        for listener in tuple(self._listeners):
            try:
                listener(event)
            except Exception as error:  # the others still need it
                _escalate(f"A listener failed on {type(event).__name__}", error)

    def post(
        self,
        conversation: str,
        role: Role,
        text: str,
        choices: tuple[str, ...] = (),
        *,
        is_unprompted: bool = False,
        has_picture: bool = False,
    ) -> None:
        message = Message(conversation, role, text, self._clock.now(), choices, is_unprompted, has_picture)
        self.publish(message)
        if self._history is None:
            return
        # What cannot be saved now, as on a full disk, is saved with the next message.
        self._unsaved.append(message)
        with self.reporting_storage_errors(), self._history.unhurried():
            while self._unsaved:
                self._history.add_message(self._unsaved[0])
                del self._unsaved[0]
            self._last_complaint = ""

    def messages(self, conversation: str, limit: int, skip: int) -> list[Message]:
        if self._history is not None:
            with self.reporting_storage_errors():
                return self._history.messages(conversation, limit, skip)
        return []

    def shorten(self, conversation: str) -> bool:
        if self._history is not None:
            with self.reporting_storage_errors():
                return self._history.shorten_messages(conversation)
        return False

    def clear(self, conversation: str) -> None:
        self._unsaved = [message for message in self._unsaved if message.conversation != conversation]
        if self._history is not None:
            with self.reporting_storage_errors():
                self._history.clear_messages(conversation)

    @contextmanager
    def reporting_storage_errors(self) -> Iterator[None]:
        """Storage that fails must not stop the arm's work. The user is told, though not again and again."""
        try:
            yield
        except StorageError as error:
            self.complain(error)

    def complain(self, error: StorageError) -> None:
        if str(error) != self._last_complaint:
            log.error("Storage: %s", error)
            self._last_complaint = str(error)
            self.publish(Notice(Wording(self.language).text("notice.storage", error=error)))


def _escalate(message: str, error: Exception) -> None:
    """To the loop's handler, where a front end stops the arm. It must not go on unseen."""
    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:
        log.error("%s", message, exc_info=error)
    else:
        loop.call_exception_handler({"message": message, "exception": error})
