import pytest

from robot.search.policy import Candidate, Ingredients, Search
from robot.world.memory import Memory, Relation, Seen, Where

DRAWERS = [Candidate(f"drawer {number}", "drawer", 1.0) for number in (1, 2, 3)]
SHELF, SAFE = Candidate("shelf", "shelf", 0.9), Candidate("safe", "safe", 2.0, cost=10)
PLACES = [SAFE, SHELF, *DRAWERS]


def order(memory, /, **ingredients):
    search = Search(memory, lambda belief: belief.kind == "key", Ingredients(**ingredients))
    while place := search.best(PLACES):
        search.rule_out(place)
    return ", ".join(search.ruled_out)


@pytest.mark.parametrize(
    ("without", "expected"),
    [
        ({}, "drawer 1, shelf, drawer 2, drawer 3, safe"),
        ({"decay": False}, "drawer 1, drawer 2, drawer 3, shelf, safe"),
        ({"priors": False}, "shelf, drawer 1, drawer 2, drawer 3, safe"),
        ({"cost": False}, "safe, drawer 1, shelf, drawer 2, drawer 3"),
    ],
)
def test_each_place_comes_once_and_each_ingredient_counts(without, expected):
    assert order(Memory(), **without) == expected


def test_what_is_remembered_comes_first_and_what_was_seen_empty_last():
    memory = Memory()
    memory.see(Seen("shelf", "shelf"), 0)
    memory.visit("shelf", [], 1)
    memory.see(Seen("box", "box", Where(Relation.IN, "safe")), 2)
    memory.see(Seen("key", "key", Where(Relation.IN, "box")), 2)
    assert order(memory) == "safe, drawer 1, drawer 2, drawer 3, shelf"
    assert order(memory, memory=False) == order(Memory())
    memory.miss("key")
    assert order(memory) == "drawer 1, drawer 2, drawer 3, safe, shelf"
