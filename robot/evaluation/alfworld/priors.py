"""General knowledge of where things are kept in a home, from resources/evaluation/household.toml."""

from __future__ import annotations

import math
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import resources

_USUALLY, _SOMETIMES, _HARDLY = 3.0, 1.0, 0.02


@dataclass(frozen=True)
class Furniture:
    room: float = 1.0
    closed: float = 0.0
    inside: bool = False
    does: str = ""


@dataclass(frozen=True)
class Priors:
    places: Mapping[str, Furniture]
    habits: Mapping[str, Mapping[str, float]]  # by kind of thing, then of place

    def furniture(self, kind: str) -> Furniture:
        return self.places.get(kind, Furniture())

    def likelihood(self, thing: str, place: str, alike: int) -> float:
        """For one of `alike` places of a kind. The more there are, the less each holds."""
        is_known = thing in self.habits and place in self.places
        habit = self.habits[thing].get(place, _HARDLY) if is_known else _SOMETIMES
        return habit * self.furniture(place).room / math.sqrt(alike)


@cache
def household() -> Priors:
    data = tomllib.loads((resources.ROOT / "evaluation" / "household.toml").read_text(encoding="utf-8"))
    habits = {
        kind: dict.fromkeys(group.get("sometimes", "").split(), _SOMETIMES)
        | dict.fromkeys(group.get("usually", "").split(), _USUALLY)
        for group in data["things"]
        for kind in group["kinds"].split()
    }
    return Priors({kind: Furniture(**facts) for kind, facts in data["places"].items()}, habits)
