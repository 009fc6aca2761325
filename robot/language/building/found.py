"""What a grammar rule matched, as its builder sees it."""

from __future__ import annotations

from collections.abc import Callable
from enum import StrEnum
from typing import TypeVar, cast

from robot.language.chart import Build, Features

Value = TypeVar("Value")
Member = TypeVar("Member", bound=StrEnum)
Builder = TypeVar("Builder", bound=Callable[["Found"], object])

BUILDERS: dict[str, Build] = {}


class Mismatch(Exception):
    """The words fit the rule, but make no sense together."""


class Found:
    def __init__(self, features: Features, said: str) -> None:
        self.features = features
        self.said = said
        self._by_key: dict[str, list[object]] = {}
        for key, value in features:
            self._by_key.setdefault(key, []).append(value)

    def __contains__(self, key: str) -> bool:
        return key in self._by_key

    def all(self, key: str, _type: type[Value]) -> tuple[Value, ...]:
        return cast(tuple[Value, ...], tuple(self._by_key.get(key, ())))

    def one(self, key: str, _type: type[Value]) -> Value | None:
        """The value of a feature. Two different values contradict each other, so neither is picked."""
        values = self._by_key.get(key)
        if not values:
            return None
        if any(value != values[0] for value in values[1:]):
            raise Mismatch
        return cast(Value, values[0])

    def need(self, key: str, _type: type[Value]) -> Value:
        if (value := self.one(key, _type)) is None:
            raise Mismatch
        return value

    def member(self, key: str, members: type[Member]) -> Member | None:
        value = self.one(key, str)
        return None if value is None else members(value)


def builds(key: str) -> Callable[[Builder], Builder]:
    """Registers a builder, whose result the rule then reports as the single feature `key`."""

    def register(builder: Builder) -> Builder:
        def build(features: Features, said: str) -> Features | None:
            try:
                return ((key, builder(Found(features, said))),)
            except Mismatch:
                return None

        BUILDERS[builder.__name__] = build
        return builder

    return register
