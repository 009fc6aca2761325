"""The checklist. A change is stored first, so whatever was acknowledged survives a crash."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from scheduler.checklist.item import Item


class ItemStore(Protocol):
    """Its errors pass through to whoever asked for the change, and the list then stays as it was."""

    def load(self) -> list[Item]: ...

    def write(self, saved: Sequence[Item], deleted: Sequence[str]) -> None:
        """All of it, or none."""


@dataclass(frozen=True)
class ChecklistChanged:
    saved: tuple[Item, ...] = ()  # new or changed
    deleted: tuple[str, ...] = ()


class Checklist:
    def __init__(self, store: ItemStore, on_change: Callable[[ChecklistChanged], None]) -> None:
        self._store, self._on_change = store, on_change
        self._items: dict[str, Item] = {}

    def refresh(self) -> None:
        """Read the store, which another process may have changed."""
        stored = {item.id: item for item in self._store.load()}
        saved = tuple(item for item in stored.values() if self._items.get(item.id) != item)
        self._apply(ChecklistChanged(saved, tuple(self._items.keys() - stored.keys())))

    def items(self) -> list[Item]:
        return sorted(self._items.values(), key=lambda item: item.position)

    def get(self, item_id: str) -> Item | None:
        return self._items.get(item_id)

    def add(self, *items: Item) -> list[Item]:
        """At the end. Returns them with their positions."""
        last = max((item.position for item in self._items.values()), default=0.0)
        placed = [replace(item, position=last + step) for step, item in enumerate(items, 1)]
        self.save(*placed)
        return placed

    def save(self, *items: Item) -> None:
        """Change items, or bring deleted ones back to where they stood."""
        self._store.write(items, ())
        self._apply(ChecklistChanged(saved=items))

    def delete(self, *item_ids: str) -> None:
        self._store.write((), item_ids)
        self._apply(ChecklistChanged(deleted=item_ids))

    def _apply(self, change: ChecklistChanged) -> None:
        self._items.update((item.id, item) for item in change.saved)
        for item_id in change.deleted:
            self._items.pop(item_id, None)
        if change.saved or change.deleted:
            self._on_change(change)
