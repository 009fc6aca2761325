"""Poses or recordings under the names that the user gave them."""

from __future__ import annotations

import itertools
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from app.storage.database import StorageError
from app.storage.poses import PoseStore
from robot.manual.bounds import RefusedError
from robot.manual.recording import Recording
from robot.phrase import Phrase

LONGEST_NAME = 60  # characters


class Shelf:
    """Its methods raise RefusedError, also when the database fails."""

    def __init__(self, store: PoseStore, on_change: Callable[[], None]) -> None:
        self.lengths: dict[str, float] = {}  # seconds by name, in alphabetical order
        self._store, self._on_change = store, on_change
        self._kind = Phrase(f"by_hand.kind.{store.kind}")

    def refresh(self) -> None:
        """Raises StorageError."""
        self.lengths = dict(sorted(self._store.lengths().items(), key=lambda each: each[0].casefold()))

    def free_name(self, name: str, *, instead_of: str | None = None) -> str:
        """The name on one line, if it can be used."""
        name = " ".join(name.encode(errors="replace").decode().replace("\0", " ").split())
        name = unicodedata.normalize("NFC", name)
        if not name:
            raise RefusedError(Phrase("by_hand.name.empty", kind=self._kind))
        if len(name) > LONGEST_NAME:
            raise RefusedError(Phrase("by_hand.name.too_long", most=LONGEST_NAME))
        if (twin := self._twin_of(name)) not in (None, instead_of):
            raise RefusedError(Phrase("by_hand.name.taken", kind=self._kind, name=twin))
        return name

    def numbered(self, stem: str) -> str:
        """The first of "stem 1", "stem 2" and so on that is free."""
        names = (f"{stem} {number}" for number in itertools.count(1))
        return next(name for name in names if self._twin_of(name) is None)

    def add(self, name: str, recording: Recording) -> None:
        with self._changing():
            self._store.add(self.free_name(name), recording)

    def add_as_new(self, name: str, recording: Recording) -> str:
        """With a number after the name if that has been taken meanwhile. Returns the name that it got."""
        with self._changing():
            name = name if self._twin_of(name) is None else self.numbered(name)
            self._store.add(name, recording)
        return name

    def find(self, name: str) -> Recording:
        with _explaining_storage():
            if (found := self._store.find(name)) is None:
                raise self._missing(name)
            return found

    def rename(self, name: str, new_name: str) -> None:
        with self._changing():
            if not self._store.rename(name, self.free_name(new_name, instead_of=name)):
                raise self._missing(name)

    def delete(self, name: str) -> None:
        with self._changing():
            if not self._store.delete(name):
                raise self._missing(name)

    def _twin_of(self, name: str) -> str | None:
        return next((other for other in self.lengths if other.casefold() == name.casefold()), None)

    def _missing(self, name: str) -> RefusedError:
        return RefusedError(Phrase("by_hand.name.unknown", kind=self._kind, name=name))

    @contextmanager
    def _changing(self) -> Iterator[None]:
        try:
            with _explaining_storage():
                self.refresh()  # another process may have written
                yield
                self.refresh()
        finally:
            self._on_change()


@contextmanager
def _explaining_storage() -> Iterator[None]:
    try:
        yield
    except StorageError as error:
        raise RefusedError(Phrase("by_hand.storage", cause=error)) from error
