"""The episodes as a person browses them. Whatever waits for the disk does so on a thread."""

from __future__ import annotations

import asyncio
from collections.abc import Callable

from app.storage.episode_index import Entry, Filter
from app.storage.episodes import EpisodeStore, Listing
from robot.episodes.episode import Episode
from robot.episodes.folder import EpisodeError, read_episode
from robot.phrase import Phrase

PAGE = 100  # episodes


class Library:
    def __init__(self, store: EpisodeStore) -> None:
        self.listing: Listing | None = None  # None until it has first been read
        self.wanted = Filter()
        self.chosen: Entry | None = None
        self.episode: Episode | None = None  # the chosen one, once it has been read
        self.problem: Phrase | None = None
        self.on_change: Callable[[], None] = lambda: None
        self._store = store
        self._limit = PAGE
        self._revision: object = None
        self._listed: tuple[Filter, int] | None = None
        self._one_at_a_time = asyncio.Lock()

    @property
    def is_busy(self) -> bool:
        return self._one_at_a_time.locked()

    async def refresh(self) -> None:
        """It costs next to nothing if nothing has changed."""
        await self._update(lambda: None)

    async def narrow(self, wanted: Filter) -> None:
        self.wanted, self._limit = wanted, PAGE
        await self.refresh()

    async def show_more(self) -> None:
        if self.listing is not None and self.listing.matching > len(self.listing.entries) == self._limit:
            self._limit += PAGE
            await self.refresh()

    async def choose(self, entry: Entry) -> None:
        self.chosen = entry
        await self.refresh()

    async def star(self, entry: Entry, has_star: bool) -> None:
        await self._update(lambda: self._store.star(entry.id, has_star))

    async def delete(self, entry: Entry) -> None:
        await self._update(lambda: self._store.delete(entry.id))

    async def ids_for_export(self) -> tuple[str, ...] | None:
        """Of all that fit the filter, or none if there is no filter. None if there is nothing to export."""
        if self.wanted == Filter():
            return ()
        try:
            listing = await asyncio.to_thread(self._store.find, self.wanted)
        except EpisodeError as error:
            self.problem = error.reason
            self.on_change()
            return None
        return tuple(entry.id for entry in listing.entries) or None

    async def _update(self, deed: Callable[[], None]) -> None:
        async with self._one_at_a_time:
            before = (self.listing, self.episode, self.problem)
            try:
                await asyncio.to_thread(deed)
                await self._list()
                await self._read_chosen()
            except EpisodeError as error:
                self.problem = error.reason
            if (self.listing, self.episode, self.problem) != before:
                self.on_change()

    async def _list(self) -> None:
        asked, revision = (self.wanted, self._limit), await asyncio.to_thread(self._store.revision)
        if (asked, revision) == (self._listed, self._revision):
            return
        earlier = self.listing.entries if self.listing else ()
        self.listing = await asyncio.to_thread(self._store.find, *asked)
        self._listed, self._revision, self.problem = asked, revision, None
        entries, chosen = self.listing.entries, self.chosen
        place = earlier.index(chosen) if chosen in earlier else 0  # one that has gone gives way to the next
        same = (entry for entry in entries if chosen is not None and entry.id == chosen.id)
        self.chosen = next(same, entries[min(place, len(entries) - 1)] if entries else None)

    async def _read_chosen(self) -> None:
        if self.chosen is None:
            self.episode = None
        elif self.episode is None or self.episode.summary.id != self.chosen.id:
            try:
                self.episode = await asyncio.to_thread(read_episode, self._store.root / self.chosen.id)
            except EpisodeError:
                self.episode = None
                raise
            self.problem = None
