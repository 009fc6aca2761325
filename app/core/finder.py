"""Searches what the person and Deskhand have said to each other. It is `companion.finder`."""

from __future__ import annotations

import asyncio
from contextlib import suppress

from app.core.bulletin import Bulletin
from app.core.conversation import MAIN
from app.core.events import Event, Message
from app.storage.database import Database, StorageError
from app.storage.errors import DamagedError
from app.storage.message_index import MessageIndex


class Finder:
    def __init__(self, database: Database, bulletin: Bulletin, *, is_private: bool) -> None:
        self._index = MessageIndex(database, MAIN)
        if not is_private:
            bulletin.subscribe(self._keep_up)

    async def prepare(self) -> None:
        """Take in a history from before the index, so that the first search need not wait for that."""
        with suppress(StorageError):  # a search will tell of it
            await self._catch_up()

    async def find(self, text: str, limit: int) -> list[Message]:
        """The newest first. Raises StorageError."""
        try:
            return await self._find(text, limit)
        except DamagedError:  # perhaps only the index, where no check of the file looks
            await asyncio.to_thread(self._index.discard)
            return await self._find(text, limit)

    async def _find(self, text: str, limit: int) -> list[Message]:
        await self._catch_up()
        return await asyncio.to_thread(self._index.find, text, limit)

    async def _catch_up(self) -> None:
        while await asyncio.to_thread(self._index.catch_up):  # in batches, so the loop's own writes get in
            pass

    def _keep_up(self, event: Event) -> None:
        if isinstance(event, Message) and event.conversation == MAIN:
            with suppress(StorageError):  # saving the message itself will tell of it
                self._index.catch_up()
