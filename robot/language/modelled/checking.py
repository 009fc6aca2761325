"""Checks the single values of a reply, and keeps a record of each one that it had to repair."""

from __future__ import annotations

from collections.abc import Collection

from robot.language.modelled.inventory import Inventory, plain
from robot.language.modelled.schema import ABSENT, IT, LONGEST_CM, SELECTED, SHORTEST_CM
from robot.phrase import Phrase

LONGEST_QUOTE = 40  # characters


class Invalid(Exception):
    """One fault anywhere voids the whole reply."""

    def __init__(self, cause: str, /, **values: object) -> None:
        super().__init__(cause)
        self.reason = Phrase(f"model.unread.{cause}", **values)


def quoted(written: str) -> str:
    """A model's words, short and bare enough that they cannot pass for Deskhand's own or become a link."""
    kept = "".join(
        letter if letter.isalnum() or letter in "_-" else " " for letter in written[:LONGEST_QUOTE]
    )
    return " ".join(kept.split()) or "?"


class Checker:
    def __init__(self, inventory: Inventory) -> None:
        self.repairs: list[Phrase] = []
        self._inventory = inventory

    def record(self, value: object) -> dict[str, object]:
        if not isinstance(value, dict):
            raise Invalid("shape")
        fields = {self._repaired(name, plain(name)): each for name, each in value.items()}
        if len(fields) < len(value):
            raise Invalid("shape")
        return fields

    def has_exactly(self, fields: Collection[str], names: Collection[str]) -> None:
        """A field that is not understood may be the very one that says "not" or "only if"."""
        if extra := [name for name in fields if name not in names]:
            raise Invalid("extra", field=quoted(extra[0]))
        if missing := [name for name in names if name not in fields]:
            raise Invalid("missing", field=missing[0])

    def items(self, value: object, least: int, most: int) -> list[object]:
        if not isinstance(value, list) or len(value) < least:
            raise Invalid("shape")
        if len(value) > most:
            raise Invalid("too_big")
        return value

    def word(self, value: object, choices: Collection[str]) -> str:
        if not isinstance(value, str):
            raise Invalid("shape")
        if plain(value) not in choices:
            raise Invalid("unknown_word", word=quoted(value))
        return self._repaired(value, plain(value))

    def label(self, value: object) -> str:
        if not isinstance(value, str):
            raise Invalid("shape")
        label: str | None = plain(value)
        if label == ABSENT:
            raise Invalid("absent")
        if label not in (*self._inventory.labels, IT, SELECTED):
            label = self._inventory.near_miss(value)
        if label is None:
            raise Invalid("invented", name=quoted(value))
        return self._repaired(value, label)

    def distance(self, cm: object) -> float | None:
        """In metres. One that is out of range is refused: clamping it would be a different request."""
        if cm is None:
            return None
        if isinstance(cm, bool) or not isinstance(cm, int | float) or not SHORTEST_CM <= cm <= LONGEST_CM:
            raise Invalid("distance", least=SHORTEST_CM, most=LONGEST_CM)  # NaN fails the comparison too
        return cm / 100

    def _repaired(self, written: str, meant: str) -> str:
        if written != meant:
            repair = Phrase("model.repair.spelling", written=quoted(written), meant=quoted(meant))
            self.repairs += [] if repair in self.repairs else [repair]
        return meant
