from dataclasses import replace

import pytest

from app.core.lab import Blueprint, suggested, with_added, with_changed, without
from app.core.wording import Wording
from robot.phrase import Language
from robot.world.desk import Desk
from robot.world.scene import SceneError, load_scene, preset_names
from robot.world.things import Kind


def changed(things, thing_id, **values):
    blueprint = replace(Blueprint.of(Desk(things)[thing_id]), **values)
    return Desk(with_changed(things, thing_id, blueprint))


@pytest.mark.parametrize("preset", preset_names())
def test_applying_a_thing_as_it_is_changes_nothing(preset):
    things = load_scene(preset)
    for thing in things:
        after = changed(things, thing.id)
        assert not after.moved_since(Desk(things), slack=0.0001)
        assert after[thing.id].extents == pytest.approx(thing.extents)
        assert (after[thing.id].names, after[thing.id].mass) == (thing.names, thing.mass)


@pytest.mark.parametrize("kind", Kind)
def test_a_suggested_thing_fits_on_the_desk_and_gets_an_id_of_its_own(kind):
    things = load_scene("empty")
    for _ in range(3):
        things = with_added(things, suggested(things, kind, "red"))
    assert [thing.id for thing in things[-3:]] == [f"red_{kind}", f"red_{kind}_2", f"red_{kind}_3"]


def test_a_stack_rides_on_its_base_when_that_moves_or_grows():
    desk = changed(load_scene("stacks"), "blue_cube", xy=(0.3, -0.05), size=(0.04, 0.04, 0.04))
    assert desk["red_cube"].xy == pytest.approx((0.3, -0.05))
    assert desk["green_cube"].bottom == pytest.approx(0.04)
    assert desk.base_of(desk["red_cube"]) == desk["green_cube"]


def test_a_thing_that_is_moved_off_its_base_comes_down_to_the_desk():
    desk = changed(load_scene("stacks"), "green_cube", xy=(0.3, 0.1))
    assert desk.is_on_desk(desk["green_cube"])
    assert desk.base_of(desk["red_cube"]) == desk["green_cube"]


def test_what_rested_on_a_removed_thing_takes_its_place():
    desk = Desk(without(without(load_scene("stacks"), "green_cube"), "box"))
    assert desk.base_of(desk["red_cube"]) == desk["blue_cube"]
    assert desk.is_on_desk(desk["orange_cube"])


@pytest.mark.parametrize(
    ("values", "cause"),
    [({"xy": (0.0, 0.0)}, "arm's base"), ({"size": (0.5, 0.02, 0.02)}, '"size"'), ({"mass": 50.0}, '"mass"')],
)
def test_an_edit_that_could_not_exist_is_refused_with_its_cause(values, cause):
    with pytest.raises(SceneError, match=cause):
        changed(load_scene("default"), "red_cube", **values)


def test_a_desk_that_is_not_at_rest_says_how_to_make_it_editable():
    desk = Desk(load_scene("default"))
    hanging = desk.replacing(desk["red_cube"].standing_at(*desk["blue_cube"].xy, 0.1))
    with pytest.raises(SceneError, match=r"put things back.*red_cube"):
        without(hanging.things, "pad")


def test_a_scene_error_is_worded_in_either_language(tmp_path):
    path = tmp_path / "desk.json"
    path.write_text('{"objects": [{"id": "{a}", "kind": "cube", "color": "red", "size": [25, 25, 25]}]}')
    with pytest.raises(SceneError) as refusal:
        load_scene(path)
    english, chinese = (Wording(language).fragment(refusal.value.reason) for language in Language)
    assert english == str(refusal.value) and "25 mm is 0.025" in english
    assert '物体 "{a}" 的字段 "size"' in chinese and "25 毫米写作 0.025" in chinese
