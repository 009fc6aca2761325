"""The log of what was sent to a model from the screen, a camera or a picture. It holds no pixels."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto

from app.storage.database import Database, StorageError
from app.storage.records import decode, encode
from robot.phrase import Phrase

MOST_KEPT = 5000


class Purpose(StrEnum):
    SCREEN_QUESTION = auto()
    PICTURE_QUESTION = auto()
    SCREEN_RULE = auto()
    CAMERA_RULE = auto()
    NAMING = auto()  # of a thing on the desk


@dataclass(frozen=True)
class Sent:
    at: datetime
    purpose: Purpose
    destination: str  # the model and its server
    text: str  # all of it, but for Deskhand's own instructions
    picture: tuple[int, int] | None = None  # its width and height


class SentLog:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, sent: Sent) -> None:
        with self._database.transaction():
            ((new_id,),) = self._database.execute(
                "INSERT INTO sent (body) VALUES (?) RETURNING id", encode(sent)
            )
            self._database.execute("DELETE FROM sent WHERE id <= ?", new_id - MOST_KEPT)

    def recent(self, limit: int = 200) -> list[Sent]:
        """The newest first."""
        rows = self._database.execute("SELECT body FROM sent ORDER BY id DESC LIMIT ?", limit)
        try:
            return [decode(Sent, body) for (body,) in rows]
        except ValueError:
            raise StorageError(Phrase("storage.entry.sent", path=self._database.path)) from None

    def clear(self) -> None:
        self._database.execute("DELETE FROM sent")
