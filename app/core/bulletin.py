"""Sends events to every front end, and keeps the messages among them."""

from __future__ import annotations

import logging
from collections.abc import Callable
from typing import Protocol

from app.core.clock import Clock
from app.core.events import Event, Message, Notice, Role
from app.core.wording import Wording
from app.storage.database import StorageError
from robot.phrase import Language

log = logging.getLogger(__name__)

Listener = Callable[[Event], None]


class History(Protocol):
    """Each of these may raise StorageError."""

    def add_message(self, message: Message) -> None: ...

    def messages(self, conversation: str, limit: int = ..., skip: int = ...) -> list[Message]: ...

    def clear_messages(self, conversation: str) -> None: ...


class Bulletin:
    def __init__(self, clock: Clock, history: History | None, language: Language) -> None:
        self.language = language  # of the interface
        self._clock = clock
        self._history = history
        self._listeners: list[Listener] = []
        self._unsaved: list[Message] = []

    def subscribe(self, listener: Listener) -> Callable[[], None]:
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def publish(self, event: Event) -> None:
        for listener in tuple(self._listeners):
            try:
                listener(event)
            except Exception:
                log.exception("A listener failed on %s", type(event).__name__)  # the others still need it

    def post(self, conversation: str, role: Role, text: str, choices: tuple[str, ...] = ()) -> None:
        message = Message(conversation, role, text, self._clock.now(), choices)
        self.publish(message)
        if self._history is None:
            return
        # What cannot be saved now, as on a full disk, is saved with the next message.
        is_known_to_fail = bool(self._unsaved)
        self._unsaved.append(message)
        try:
            while self._unsaved:
                self._history.add_message(self._unsaved[0])
                del self._unsaved[0]
        except StorageError as error:
            if not is_known_to_fail:
                self.complain(error)

    def messages(self, conversation: str, limit: int, skip: int) -> list[Message]:
        try:
            return self._history.messages(conversation, limit, skip) if self._history else []
        except StorageError as error:
            self.complain(error)
            return []

    def clear(self, conversation: str) -> None:
        self._unsaved = [message for message in self._unsaved if message.conversation != conversation]
        try:
            if self._history is not None:
                self._history.clear_messages(conversation)
        except StorageError as error:
            self.complain(error)

    def complain(self, error: StorageError) -> None:
        log.error("Storage: %s", error)
        self.publish(Notice(Wording(self.language).text("notice.storage", error=error)))
