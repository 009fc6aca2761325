"""The registered policies. They are read afresh each time, as another process may have changed them."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from app.core.policies.registration import Registration
from app.storage.database import Database, StorageError
from app.storage.playbook import Playbook
from app.storage.records import decode, encode
from robot.language.controls import read_control
from robot.language.interjections import cries_stop
from robot.language.parser import parse
from robot.language.request import Request
from robot.phrase import Phrase
from robot.planning.playbook.routines import LONGEST_NAME, key_of
from robot.policies.error import PolicyError
from scheduler.language.reading import read_order

_KEY = "policies"
_ANY_TIME = datetime(2000, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class _Stored:
    version: Literal[1]
    policies: tuple[Registration, ...]


class Register:
    """Its methods raise PolicyError, also when the database fails."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> tuple[Registration, ...]:
        with _explaining_storage():
            text = self._database.recall(_KEY)
        try:
            return () if text is None else decode(_Stored, text).policies
        except ValueError as error:
            raise PolicyError(Phrase("policies.error.unreadable")) from error

    def find(self, name: str) -> Registration | None:
        return next((each for each in self.all() if key_of(each.name) == key_of(name)), None)

    def named(self, name: str) -> Registration:
        if (found := self.find(name)) is not None:
            return found
        names = tuple(each.name for each in self.all())
        key = "policies.error.unknown" if names else "policies.error.none"
        raise PolicyError(Phrase(key, name=name, names=names))

    def free_name(self, name: str) -> str:
        """The name on one line, if saying it could mean nothing else. It blocks while the grammar loads."""
        name = unicodedata.normalize("NFC", " ".join(name.split()))
        if not (0 < len(key_of(name)) <= LONGEST_NAME and name.isprintable()):
            raise PolicyError(Phrase("policies.error.bad_name", most=LONGEST_NAME))
        self._check_free(name)
        with _explaining_storage():
            is_routine = key_of(name) in Playbook(self._database).routines()
        if is_routine or any(map(_has_meaning, (name, f"run {name}", f"运行{name}"))):
            raise PolicyError(Phrase("policies.error.name_means", name=name))
        return name

    def add(self, registration: Registration) -> None:
        with _explaining_storage(), self._database.transaction():
            self._check_free(registration.name)
            self._keep(*self.all(), registration)

    def remove(self, name: str) -> Registration:
        with _explaining_storage(), self._database.transaction():
            unwanted = self.named(name)
            self._keep(*(each for each in self.all() if each != unwanted))
        return unwanted

    def _check_free(self, name: str) -> None:
        if (twin := self.find(name)) is not None:
            raise PolicyError(Phrase("policies.error.name_taken", name=twin.name))

    def _keep(self, *policies: Registration) -> None:
        ordered = tuple(sorted(policies, key=lambda each: key_of(each.name)))
        self._database.remember(_KEY, encode(_Stored(1, ordered)))


def _has_meaning(text: str) -> bool:
    is_control = read_control(text) is not None or cries_stop(text)
    return is_control or isinstance(parse(text), Request) or read_order(text, _ANY_TIME) is not None


@contextmanager
def _explaining_storage() -> Iterator[None]:
    try:
        yield
    except StorageError as error:
        raise PolicyError(Phrase("policies.error.storage", cause=error)) from error
