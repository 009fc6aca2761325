import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from robot.world.memory import (
    Action,
    Memory,
    Relation,
    Seen,
    UnreadableMemory,
    Where,
    compact_view,
    from_json,
    to_json,
)
from robot.world.memory.graph import ACTIONS_KEPT

UNDER_CUP, ON_TRAY = Where(Relation.UNDER, "cup"), Where(Relation.ON, "tray")


@pytest.fixture
def memory():
    """A cube under a cup on a tray."""
    memory = Memory()
    memory.see(Seen("tray", "tray"), 0)
    memory.see(Seen("cube", "cube", ON_TRAY, "red", (1, 1, 0)), 1)
    memory.see(Seen("cup", "cover", ON_TRAY, "blue", (1, 1, 1)), 2)
    memory.suppose("cube", UNDER_CUP)
    return memory


def test_a_hidden_thing_keeps_its_place_and_when_it_was_seen(memory):
    assert memory.whereabouts("cube") == [UNDER_CUP, ON_TRAY]
    assert memory["cube"].last_seen == 1
    assert [(depth, each.id) for depth, each in memory.tree()] == [(0, "tray"), (1, "cup"), (2, "cube")]


def test_a_slid_cover_takes_along_what_it_hides(memory):
    memory.see(Seen("cup", "cover", ON_TRAY, position=(3, 2, 1)), 3)
    assert (memory["cube"].position, memory["cup"].color) == ((3, 2, 0), "blue")


def test_a_lifted_cover_leaves_behind_what_it_hid(memory):
    memory.record(Action("pick", "cup", 3, takes=True))
    assert memory.held == "cup"
    memory.record(Action("place", "cup", 4, puts=True, position=(5, 5, 1)))
    assert (memory.held, memory["cube"].where, memory["cube"].position) == (None, ON_TRAY, (1, 1, 0))


def test_a_visit_corrects_what_was_believed(memory):
    (news,) = memory.visit("cup", [Seen("ball", "ball", UNDER_CUP)], 3)
    assert (news.believed.is_missing, news.corrected.is_missing) == (False, True)
    assert ([each.id for each in memory.contents("cup")], memory["cup"].visited) == (["ball"], 3)
    assert memory.see(Seen("cube", "cube"), 4) is None
    assert not memory["cube"].is_missing


def test_looking_under_a_cover_says_nothing_of_what_is_on_it(memory):
    memory.see(Seen("ball", "ball", Where(Relation.ON, "cup")), 3)
    memory.visit("cup", [], 4, Relation.UNDER)
    assert [each.id for each in memory.contents("cup")] == ["ball"]


def test_a_thing_seen_elsewhere_is_a_contradiction(memory):
    news = memory.see(Seen("cube", "cube", ON_TRAY), 3)
    assert (news.believed.where, news.corrected.where) == (UNDER_CUP, ON_TRAY)


def test_only_an_action_that_worked_changes_states_and_the_history_is_bounded(memory):
    memory.record(Action("cool", "cube", 3, gains=frozenset({"cool"})))
    memory.record(Action("heat", "cube", 4, gains=frozenset({"hot"}), loses=frozenset({"cool"})))
    for at in range(ACTIONS_KEPT):
        memory.record(Action("wash", "cube", at, gains=frozenset({"clean"}), has_failed=True))
    assert memory["cube"].states == {"hot"}
    assert [each.verb for each in memory.history] == ["wash"] * ACTIONS_KEPT


def test_a_name_means_one_thing(memory):
    memory.teach("Bob", "cube")
    memory.see(Seen("cube", "cube"), 3)
    assert memory.named(" bob").id == "cube"
    memory.teach("BOB", "cup")
    with pytest.raises(KeyError):
        memory.teach("Bob", "nothing")
    assert (memory.named("Bob").id, memory["cube"].names) == ("cup", ())
    memory.forget("cup")
    assert memory.named("Bob") is None


def test_the_view_for_a_model(memory):
    memory.teach("小红", "cube")
    memory.see(Seen("box", "box", states=frozenset({"open"})), 3)
    memory.visit("box", [], 3)
    memory.record(Action("pick", "ball", 4, has_failed=True))
    assert compact_view(memory, str.upper).splitlines() == [
        "by itself: TRAY",
        "looked at and empty: BOX (open)",
        'under CUP: CUBE (called "小红")',
        "on TRAY: CUP",
        "last actions: pick BALL (failed)",
    ]


def test_it_survives_json(memory):
    memory.teach("Bob", "cube")
    memory.record(Action("pick", "cup", 3, takes=True, gains=frozenset({"warm"})))
    loaded = from_json(to_json(memory))
    assert (list(loaded), loaded.history, loaded.held) == (list(memory), memory.history, "cup")


def test_damaged_or_newer_json_is_refused(memory):
    for text in ("", "[]", json.dumps(json.loads(to_json(memory)) | {"version": 2})):
        with pytest.raises(UnreadableMemory):
            from_json(text)


@settings(max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from("abcd"), st.integers(0, 3))))
def test_whatever_is_seen_it_stays_a_tree(sightings):
    memory = Memory()
    for thing, place, x in sightings:
        memory.see(Seen(thing, "cube", Where(Relation.ON, place), position=(x, 0, 0)), 0)
    assert sorted(each.id for _, each in memory.tree()) == sorted({each[0] for each in sightings})
