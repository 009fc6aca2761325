"""The checklist. A change is stored first, so whatever was acknowledged survives a crash."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from operator import attrgetter
from typing import Any, Protocol

from scheduler.checklist.item import Item
from scheduler.checklist.validation import checked
from scheduler.triggers import DutyError

Merge = Callable[[Item, Item], Item]  # from an item and its stored version, the one to store

_ORDER = attrgetter("position", "created_at", "id")  # two processes may pick the same position
_SMALLEST_GAP = 1e-9  # between positions; well above a float's precision


class ItemStore(Protocol):
    """Its errors pass through to whoever asked for the change, and the list then stays as it was."""

    damaged: Mapping[str, str]  # the text of each row that `load` could not read, by its id

    def load(self) -> list[Item]: ...

    def write(self, items: Sequence[Item], merge: Merge) -> list[Item]:
        """All of them, or none. Returns what was stored. Any thread may call it."""

    def delete(self, item_ids: Sequence[str]) -> None: ...


@dataclass(frozen=True)
class ChecklistChanged:
    saved: tuple[Item, ...] = ()  # new or changed
    deleted: tuple[str, ...] = ()


class Checklist:
    """Whatever changes it raises DutyError for an item that is not valid, and then changes nothing."""

    def __init__(self, store: ItemStore, on_change: Callable[[ChecklistChanged], None]) -> None:
        self._store, self._on_change = store, on_change
        self._items: dict[str, Item] = {}
        self._in_order: list[Item] | None = None

    @property
    def damaged(self) -> Mapping[str, str]:
        """Stored rows that cannot be read, by id. They stay until they are deleted by that id."""
        return self._store.damaged

    def refresh(self) -> None:
        """Read the store, which another process may have changed."""
        stored = {item.id: item for item in self._store.load()}
        fresh = (item for item in stored.values() if self._items.get(item.id) is not item)
        saved = tuple(item for item in fresh if self._items.get(item.id) != item)
        self._apply(ChecklistChanged(saved, tuple(self._items.keys() - stored.keys())))

    def items(self) -> list[Item]:
        if self._in_order is None:
            self._in_order = sorted(self._items.values(), key=_ORDER)
        return list(self._in_order)

    def get(self, item_id: str) -> Item | None:
        return self._items.get(item_id)

    def add(self, *items: Item) -> list[Item]:
        """At the end. Returns them as they were stored."""
        return self.save(*_after(self._last_position(), items))

    def save(self, *items: Item) -> list[Item]:
        """Change items, or bring deleted ones back to where they stood. Returns them as they were stored."""
        stored = self._store.write([checked(item) for item in items], self._merge)
        self._apply(ChecklistChanged(saved=tuple(stored)))
        return stored

    def change(self, item_id: str, /, **values: Any) -> Item:
        """Set some of an item's fields."""
        return self.save(replace(self._require(item_id), **values))[0]

    def move(self, item_id: str, before: str | None) -> None:
        """Put an item just before another, or last. Others are written only if there is no room for it."""
        moved = self._require(item_id)
        if before == item_id:
            return
        others = [item for item in self.items() if item is not moved]
        index = len(others) if before is None else others.index(self._require(before))
        self.save(*_fitted_in(moved, others, index))

    def delete(self, *item_ids: str) -> None:
        self._store.delete(item_ids)
        self._apply(ChecklistChanged(deleted=item_ids))

    async def add_many(self, items: Sequence[Item]) -> list[Item]:
        """Like `add`, off the loop. An item whose id is already stored is left as it is."""
        return await self.restore(await asyncio.to_thread(_after, self._last_position(), items))

    async def restore(self, items: Sequence[Item]) -> list[Item]:
        """Bring deleted items back to where they stood, off the loop."""

        def write() -> list[Item]:
            return self._store.write([checked(item) for item in items], lambda _, stored: stored)

        stored = await asyncio.to_thread(write)
        self._apply(ChecklistChanged(saved=tuple(stored)))
        return stored

    def _merge(self, item: Item, stored: Item) -> Item:
        """Only the fields that the caller changed are taken, since another process may have set others."""
        known = self._items.get(item.id, stored)
        names = (field.name for field in fields(Item))
        edits = {name: getattr(item, name) for name in names if getattr(item, name) != getattr(known, name)}
        if "due" in edits or known.due != stored.due:
            edits["is_announced"] = False if "due" in edits else stored.is_announced
        return replace(stored, **edits)

    def _require(self, item_id: str) -> Item:
        if item_id not in self._items:
            raise DutyError("checklist.invalid.gone")
        return self._items[item_id]

    def _last_position(self) -> float:
        return max((item.position for item in self._items.values()), default=0.0)

    def _apply(self, change: ChecklistChanged) -> None:
        self._items.update((item.id, item) for item in change.saved)
        for item_id in change.deleted:
            self._items.pop(item_id, None)
        if change.saved or change.deleted:
            self._in_order = None
            self._on_change(change)


def _after(position: float, items: Sequence[Item]) -> list[Item]:
    return [replace(item, position=position + step) for step, item in enumerate(items, 1)]


def _fitted_in(item: Item, others: Sequence[Item], index: int) -> list[Item]:
    """The item with a position before `others[index]`, and any that must move on to make room."""
    if index == 0:
        return [replace(item, position=others[0].position - 1)] if others else []
    low, moved = others[index - 1].position, [item]
    for following in others[index:]:
        gap = (following.position - low) / (len(moved) + 1)
        if gap > _SMALLEST_GAP:
            return [replace(each, position=low + gap * step) for step, each in enumerate(moved, 1)]
        moved.append(following)
    return _after(low, moved)
