"""The words of the person's own conversation, so that searching it need not read it."""

from __future__ import annotations

import re
import unicodedata

from app.core.events import Message
from app.storage.database import Database

BATCH = 100  # messages, which take a few milliseconds
_MOST_WORDS = 20  # of a query
_MOST_TEXT = 20_000  # characters of a message that can be found
# Chinese and Japanese have no spaces. Each character is indexed as a word, and a query finds them in a row.
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003134f]")


class MessageIndex:
    """It follows the messages in the order of their ids. Every method raises StorageError."""

    def __init__(self, database: Database, conversation: str) -> None:
        self._database, self._conversation = database, conversation

    def catch_up(self) -> bool:
        """Take in one batch of new messages. Returns whether there may be more."""
        database = self._database
        if not self._pending(1):
            return False
        with database.unhurried(), database.transaction():
            pending = self._pending(BATCH)  # another process may have been first
            for message_id, text in pending:
                database.execute(
                    "INSERT INTO message_words (rowid, words) VALUES (?, ?)", message_id, _spaced(text)
                )
        return len(pending) == BATCH

    def find(self, text: str, limit: int) -> list[Message]:
        """The newest first, of those that have a word beginning with each word of `text`."""
        words = [word for word in map(_spaced, text.split()) if any(map(str.isalnum, word))]
        if not words:
            return []
        query = " ".join(map(_term, words[:_MOST_WORDS]))
        return self._database.messages_where(
            "id IN (SELECT rowid FROM message_words(?) ORDER BY rowid DESC LIMIT ?) ORDER BY id DESC",
            query,
            limit,
        )

    def discard(self) -> None:
        """It is built anew by `catch_up`."""
        self._database.execute("INSERT INTO message_words (message_words) VALUES ('delete-all')")

    def _pending(self, limit: int) -> list[tuple[int, str]]:
        return self._database.execute(
            "SELECT id, substr(text, 1, ?) FROM messages WHERE conversation = ?"
            " AND id > ifnull((SELECT rowid FROM message_words ORDER BY rowid DESC LIMIT 1), 0)"
            " ORDER BY id LIMIT ?",
            _MOST_TEXT,
            self._conversation,
            limit,
        )


def _spaced(text: str) -> str:
    return _UNSPACED.sub(r" \g<0> ", unicodedata.normalize("NFKC", text).replace("\0", " "))


def _term(word: str) -> str:
    """In quotes, so that nothing in it is an operator."""
    quoted = '"' + word.replace('"', '""') + '"'
    return quoted if word.endswith(" ") else f"{quoted}*"
