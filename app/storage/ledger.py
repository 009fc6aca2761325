"""The commands that were begun under a sender's id, so that none is carried out twice."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime, timedelta

from app.core.origin import Origin
from app.core.turn import Turn
from app.storage.database import Database, StorageError
from app.storage.records import decode, encode
from robot.phrase import Phrase

KEPT_FOR = timedelta(days=30)


@dataclass(frozen=True)
class Entry:
    text: str
    turn: Turn | None  # None while it runs, and after a crash


class Ledger:
    """Every method raises StorageError."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, origin: Origin, command_id: str) -> Entry | None:
        query = "SELECT text, turn FROM commands WHERE origin = ? AND id = ?"
        for text, turn in self._database.execute(query, origin.value, command_id):
            try:
                return Entry(text, turn and decode(Turn, turn))
            except ValueError as error:
                raise StorageError(Phrase("storage.entry.command", id=repr(command_id))) from error
        return None

    def begin(self, origin: Origin, command_id: str, text: str, now: datetime) -> None:
        self._database.execute("DELETE FROM commands WHERE began < ?", int((now - KEPT_FOR).timestamp()))
        insert = "INSERT INTO commands (origin, id, text, began) VALUES (?, ?, ?, ?)"
        self._database.execute(insert, origin.value, command_id, text, int(now.timestamp()))

    def end(self, origin: Origin, command_id: str, turn: Turn) -> None:
        update = "UPDATE commands SET turn = ? WHERE origin = ? AND id = ?"
        with self._database.unhurried():  # it is the beginning that keeps a command from running twice
            self._database.execute(update, encode(turn), origin.value, command_id)
