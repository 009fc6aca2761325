"""Frozen dataclasses as the JSON that the database holds."""

from __future__ import annotations

import json
import logging
from collections.abc import Callable
from functools import cache
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter

from app.storage.database import Database, StorageError

T = TypeVar("T")

log = logging.getLogger(__name__)


@cache
def _format(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def encode(record: object) -> str:
    # Not dump_json(), which fails on half of a surrogate pair. The database replaces that.
    kind: type = type(record)
    return json.dumps(_format(kind).dump_python(record, mode="json"), ensure_ascii=False)


def decode(kind: type[T], text: str) -> T:
    """Raises ValueError."""
    key: type = kind
    record: T = _format(key).validate_json(text)
    return record


class Memo(Generic[T]):
    """One small record under a key. If it cannot be stored, that is reported and it is still used."""

    def __init__(
        self, database: Database, key: str, first: T, report: Callable[[StorageError], None]
    ) -> None:
        self._database, self._key, self._report = database, key, report
        self._value = first

    def refresh(self) -> None:
        try:
            if stored := self._database.recall(self._key):
                self._value = decode(type(self._value), stored)
        except (StorageError, ValueError) as error:
            log.warning("%s cannot be read, and starts afresh: %s", self._key, error)

    @property
    def value(self) -> T:
        return self._value

    @value.setter
    def value(self, value: T) -> None:
        if value != self._value:
            self._value = value
            try:
                self._database.remember(self._key, encode(value))
            except StorageError as error:
                self._report(error)
