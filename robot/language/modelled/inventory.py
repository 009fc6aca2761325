"""The desk as a model sees it: a label for each thing, and the way back from a label to a reference."""

from __future__ import annotations

import json
import re
import unicodedata
from collections import defaultdict
from dataclasses import replace

from robot.language.matching import MEASURES, best_fitting, is_at, placed
from robot.language.modelled.schema import ABSENT, IT, SELECTED
from robot.language.request import Extreme, Place, Rank, Relation, Things
from robot.language.vocabulary import Vocabulary, centimetres
from robot.phrase import Language
from robot.world.desk import Desk
from robot.world.memory import Memory, compact_view
from robot.world.things import Thing

_PLAIN_NAME = re.compile(r"[a-z]{1,12}(_[a-z]{1,12})?")
# Grounding judges these by the desk as it was when the sentence was said, so they outlast a move.
_LASTING = (
    Extreme.BIGGEST,
    Extreme.SMALLEST,
    Extreme.LEFTMOST,
    Extreme.RIGHTMOST,
    Extreme.FRONTMOST,
    Extreme.REARMOST,
)


def plain(word: str) -> str:
    """In lower case, with an underscore between words."""
    return "_".join(re.split(r"[\s_-]+", unicodedata.normalize("NFKC", word).strip().casefold()))


class Inventory:
    """Look-alikes are numbered from the left. Their label without a number stands for "one of them"."""

    def __init__(self, desk: Desk, language: Language, memory: Memory | None = None) -> None:
        self._desk = desk
        self._words = Vocabulary(language)
        alike: dict[str, list[Thing]] = defaultdict(list)
        for thing in sorted(desk.things, key=lambda each: each.position[1]):
            alike[_stem(thing)].append(thing)
        self.labels: dict[str, tuple[Thing, ...]] = {}
        for stem, things in alike.items():
            self.labels[stem] = tuple(things)
            if len(things) > 1:
                self.labels |= {f"{stem}_{nth}": (thing,) for nth, thing in enumerate(things, 1)}
        self._label_of = {things[0].id: label for label, things in self.labels.items() if len(things) == 1}
        self._remembered = "" if memory is None else self._recap(memory)

    def listing(self) -> str:
        """One line for each thing. Names are the scene author's text, so they are quoted."""
        lines = [f"{label}: {self._describe(self._desk[name])}" for name, label in self._label_of.items()]
        return ("\n".join(lines) or "(nothing)") + self._remembered

    def _recap(self, memory: Memory) -> str:
        """Only once the memory holds more than the list shows. Ids are the scene author's, and stay out."""
        if not (memory.history or self._desk.recollection.last_seen):
            return ""

        def label(name: str) -> str:
            known = f"{memory[name].color} {memory[name].kind}" if name in memory else "something"
            return self._label_of.get(name, known)

        return f"\n\nRemembered:\n{compact_view(memory, label)}"

    def near_miss(self, written: str) -> str | None:
        """The label of the one thing that has every word written, such as "box" for "gray_box"."""
        words = set(plain(written).removeprefix("the_").replace("grey", "gray").split("_"))
        fitting = [
            label for name, label in self._label_of.items() if _answers_to(self._desk[name], label, words)
        ]
        return fitting[0] if len(fitting) == 1 else None

    def reference(self, label: str) -> Things:
        """Words that pick out the labelled thing when they are grounded."""
        first, *others = self.labels[label]
        if others:  # grounding will ask which
            noun = next((name for name in first.names if plain(name) == label), None)
            return Things(nouns=(noun,)) if noun else Things(nouns=(first.kind.value,), color=first.color)
        own_name = next(filter(self._words.speaks, first.names), None)
        nouns = (own_name or first.kind.value,)
        if own_name and best_fitting(nouns, self._desk.things) == [first]:
            return Things(nouns=nouns)
        rivals = best_fitting(nouns, [thing for thing in self._desk.things if thing.color == first.color])
        return _told_apart(Things(nouns=nouns, color=first.color), first, rivals)

    def _describe(self, thing: Thing) -> str:
        desk = self._desk
        facts = [f"{thing.color} {thing.kind}"]
        facts += [f"called {json.dumps(name, ensure_ascii=False)}" for name in thing.names[:4]]
        facts.append("x".join(map(centimetres, thing.extents)) + " cm")
        facts.append(f"right {centimetres(thing.xy[1])}, front {centimetres(thing.xy[0])}")
        hosts = {"in": desk.container_of(thing), "on": desk.base_of(thing), "under": desk.cover_of(thing)}
        facts += [f"{relation} {self._label_of[host.id]}" for relation, host in hosts.items() if host]
        marks = {
            "in the gripper": thing.id == desk.held,
            "out of sight": thing.id in desk.recollection.last_seen,
            "never looked under": thing.id in desk.recollection.unopened,
            "fixed": not thing.kind.is_movable,
            "fragile": thing.fragile,
            "hazardous": thing.hazard,
        }
        return ", ".join(facts + [mark for mark, applies in marks.items() if applies])


def _stem(thing: Thing) -> str:
    names = (name for name in map(plain, thing.names) if _PLAIN_NAME.fullmatch(name))
    usable = (name for name in names if name not in (IT, SELECTED, ABSENT))
    return next(usable, f"{thing.color}_{thing.kind}")


def _answers_to(thing: Thing, label: str, words: set[str]) -> bool:
    """Every word must be true of it and one must be its noun, so an absent thing never becomes another."""
    names = [plain(name).split("_") for name in thing.names]
    nouns = {thing.kind.value, *(name[-1] for name in names)}
    known = {thing.color, *nouns, *label.split("_"), *(word for name in names for word in name)}
    return words <= known and bool(words & nouns)


def _told_apart(described: Things, thing: Thing, rivals: list[Thing]) -> Things:
    if len(rivals) < 2:
        return described
    for nth in range(1, len(rivals) + 1):
        for extreme in _LASTING:
            if placed(rivals, *MEASURES[extreme], range(nth - 1, nth)) == [thing]:
                return replace(described, ranks=(Rank(extreme, nth),))
    point = (round(thing.xy[0], 3), round(thing.xy[1], 3))
    pile = sorted((rival for rival in rivals if is_at(rival, point)), key=lambda each: each.bottom)
    ranks = (Rank(Extreme.BOTTOM, pile.index(thing) + 1),) if len(pile) > 1 else ()
    return replace(described, ranks=ranks, places=(Place(Relation.AT, point=point),))
