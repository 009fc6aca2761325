import math
import random
from dataclasses import replace

import pytest

from robot.world.facts import In, On
from robot.world.sightings import Correction, Exposure, Happening, Sight, Sighting
from robot.world.things import WALL, Kind, turned
from robot.world.tracking import Tracker
from tests.desks import blade, box, cube, glass, thing

EYE = (0.55, 0.0, 0.55)
RED, BLUE = cube("red", 0.2, -0.1), cube("blue", 0.25, 0.05)


def show(tracker, *things, hidden=(), unclear=(), times=1):
    """Gives the changes as pairs of what happened and to which id."""
    bare = [replace(each, id="", names=(), fragile=False, hazard=False) for each in things]
    sightings = tuple(Sighting(seen, each not in unclear) for seen, each in zip(bare, things, strict=True))
    sight = Sight(sightings, EYE, lambda known: Exposure.HIDDEN if known.id in hidden else Exposure.WHOLE)
    return [(change.what, change.thing.id) for _ in range(times) for change in tracker.see(sight)[1]]


def knowing(*things, scene=()):
    tracker = Tracker()
    tracker.scene = scene
    assert show(tracker, *things) == []
    return tracker


def desk_of(tracker):
    return tracker.desk((), ())


def as_if_on_the_desk(raised):
    """The larger thing further back that looks the same from the eye."""
    scale = EYE[2] / (EYE[2] - raised.bottom)
    position = tuple(start + scale * (end - start) for start, end in zip(EYE, raised.position, strict=True))
    return replace(raised, position=position, size=tuple(scale * extent for extent in raised.size))


def test_noise_changes_nothing():
    tracker, chance = knowing(RED, BLUE, box()), random.Random(0)
    before = tracker.things

    def noisy(each):
        def jittered(numbers):
            return tuple(number + chance.uniform(-0.0009, 0.0009) for number in numbers)

        yaw = chance.uniform(-0.05, 0.05) + chance.randrange(4) * math.pi / 2
        return replace(
            each, position=jittered(each.position), size=jittered(each.size), orientation=turned(yaw)
        )

    assert [change for _ in range(30) for change in show(tracker, *map(noisy, (RED, BLUE, box())))] == []
    assert tracker.things == before


def test_a_thing_keeps_its_id_when_it_moves_goes_and_comes_back():
    tracker = knowing(RED, BLUE)
    assert show(tracker, RED.standing_at(0.3, 0.2), BLUE) == [(Happening.MOVED, "red_cube")]
    assert desk_of(tracker)["red_cube"].xy == pytest.approx((0.3, 0.2))

    assert show(tracker, BLUE) == []
    assert show(tracker, BLUE) == [(Happening.GONE, "red_cube")]
    desk = desk_of(tracker)
    assert "red_cube" not in desk
    assert not desk.is_on_desk(desk["red_cube"])

    assert show(tracker, RED, BLUE, times=2) == [(Happening.APPEARED, "red_cube")]


def test_nothing_holds_of_what_is_gone():
    pad = thing("white_pad", Kind.PAD, (0.06, 0.06, 0.001), *BLUE.xy)
    tracker = knowing(box(), cube("red", 0.17, 0.19, floor=WALL), pad, BLUE)
    facts = (In("red_cube", "gray_box"), On("blue_cube", "white_pad"))
    assert all(fact.holds(desk_of(tracker)) for fact in facts)
    show(tracker, box(), pad, times=2)
    assert not any(fact.holds(desk_of(tracker)) for fact in facts)


def test_what_one_picture_alone_shows_is_never_announced():
    tracker = knowing(RED)
    assert show(tracker, RED, BLUE) + show(tracker, RED, times=3) == []
    assert [each.id for each in tracker.things] == ["red_cube"]


def test_what_is_hidden_stays_believed_and_a_twin_is_another_thing():
    tracker = knowing(RED)
    twin = RED.standing_at(0.3, 0.1)
    assert show(tracker, twin, hidden={"red_cube"}, times=4) == [(Happening.APPEARED, "red_cube_2")]
    assert desk_of(tracker)["red_cube"].xy == pytest.approx(RED.xy)
    assert tracker.doubtful == {"red_cube"}


def test_a_thing_that_was_moved_while_hidden_gets_its_id_and_flags_back():
    tracker = knowing(blade(), scene=[blade()])
    moved = blade(0.2, -0.2)
    show(tracker, moved, hidden={"black_blade"}, times=2)
    assert show(tracker, moved, times=2) == [(Happening.MOVED, "black_blade")]
    (found,) = tracker.things
    assert (found.hazard, found.names, found.xy) == (True, ("blade",), pytest.approx(moved.xy))


@pytest.mark.parametrize(("has_arm_moved", "count"), [(False, 1), (True, 2)])
def test_a_look_alike_of_what_is_behind_the_arm_is_a_twin_if_the_arm_has_uncovered_it(has_arm_moved, count):
    tracker = knowing(RED)
    elsewhere = (Sighting(replace(RED.standing_at(0.3, 0.1), id="")),)
    tracker.see(Sight(elsewhere, EYE, lambda known: Exposure.BEHIND_ARM, has_arm_moved=has_arm_moved))
    assert len(tracker.things) == count


def test_what_the_jaws_closed_through_is_not_there_even_if_it_would_be_hidden():
    tracker = knowing(RED)
    tracker.rule_out("red_cube")
    assert show(tracker, hidden={"red_cube"}, times=2) == [(Happening.GONE, "red_cube")]


def test_of_two_twins_the_one_that_moved_is_the_one_that_is_missing():
    first, second = RED, RED.standing_at(0.2, 0.1)
    tracker = knowing(first, second)
    assert show(tracker, first.standing_at(0.2, 0.14), second) == [(Happening.MOVED, "red_cube")]


def test_a_scene_lends_names_and_flags_but_no_pose_or_size():
    sturdy = replace(glass(0.15, 0.1), id="white_cup", names=("cup",), fragile=False)
    seen = [
        replace(each, size=(0.028, 0.028, 0.037)).standing_at(each.xy[0] + 0.006, each.xy[1])
        for each in (sturdy, glass())
    ]
    desk = desk_of(knowing(*seen, scene=[glass(), sturdy]))
    assert (desk["white_glass"].fragile, desk["white_cup"].fragile) == (True, False)
    assert desk["white_glass"].xy == pytest.approx(seen[1].xy)
    assert desk["white_glass"].size == (0.028, 0.028, 0.037)


def test_every_piece_of_a_hazard_is_a_hazard():
    pieces = [cube(color, x, 0.07, edge=0.014) for color, x in (("yellow", 0.245), ("black", 0.275))]
    assert [each.hazard for each in knowing(*pieces, scene=[blade()]).things] == [True, True]


def test_heights_snap_to_what_things_rest_on():
    inside = cube("green", 0.17, 0.19, floor=0.0015)
    upper = cube("blue", *RED.xy, floor=0.027)
    desk = desk_of(knowing(upper, inside, RED.standing_at(*RED.xy, 0.001), box()))
    assert [desk[name].bottom for name in ("red_cube", "blue_cube", "green_cube")] == pytest.approx(
        [0.0, 0.025, WALL]
    )
    assert On("blue_cube", "red_cube").holds(desk) and In("green_cube", "gray_box").holds(desk)


def test_nothing_is_believed_to_be_inside_a_wall():
    desk = desk_of(knowing(box(), cube("green", 0.17 + 0.0415, 0.19, floor=WALL)))
    assert desk["green_cube"].xy[0] + 0.0125 <= 0.17 + 0.055 - WALL + 1e-4


def test_the_top_of_a_stack_is_not_moved_by_a_picture_that_misjudges_its_distance():
    upper = cube("blue", *RED.xy, floor=0.025)
    tracker = knowing(RED, upper)
    before = tracker.things
    assert show(tracker, RED, as_if_on_the_desk(upper), times=3) == []
    assert tracker.things == before


def test_the_top_of_a_stack_stays_up_while_its_base_is_hidden():
    tracker, sunk = knowing(RED, cube("blue", *RED.xy, floor=0.025)), cube("blue", *RED.xy)
    assert show(tracker, sunk, hidden={"red_cube"}, unclear=[sunk], times=3) == []
    assert On("blue_cube", "red_cube").holds(desk_of(tracker))


def test_a_stack_of_one_colour_is_still_two_things():
    tracker = knowing(RED, cube("red", *RED.xy, floor=0.025))
    assert show(tracker, thing("red_block", Kind.BLOCK, (0.025, 0.025, 0.05), *RED.xy), times=3) == []
    assert len(tracker.things) == 2


def test_sizes_follow_most_pictures_and_not_the_first():
    tracker = knowing(cube("red", *RED.xy, edge=0.029))
    for edge in (0.0251, 0.0249, 0.03, 0.025):
        show(tracker, cube("red", *RED.xy, edge=edge))
    assert tracker.things[0].size == pytest.approx((0.025,) * 3, abs=0.0002)
    assert tracker.things[0].bottom == pytest.approx(0)


def test_a_glimpse_of_a_corner_neither_moves_nor_shrinks_a_thing():
    tracker, corner = knowing(RED), cube("red", 0.207, -0.107, edge=0.011)
    before = tracker.things
    assert show(tracker, corner, unclear=[corner]) == []
    assert tracker.things == before


def test_what_is_let_go_is_unseen_until_a_picture_shows_it():
    tracker = knowing(RED, box())
    tracker.hold(desk_of(tracker)["red_cube"].standing_at(0.17, 0.19, 0.01))
    assert show(tracker, box(), times=3) == []
    tracker.let_go()
    assert desk_of(tracker).unseen == ("red_cube",)
    assert desk_of(tracker)["red_cube"].bottom == pytest.approx(WALL)

    bounced_out = RED.standing_at(0.28, 0.19)
    show(tracker, bounced_out, box(), hidden={"red_cube"})
    assert desk_of(tracker).unseen == ()
    assert not In("red_cube", "gray_box").holds(desk_of(tracker))


def test_corrections_stick_to_the_thing():
    tracker = knowing(RED, BLUE)
    tracker.correct("red_cube", Correction(names=("eraser",), color="pink", kind=Kind.BLOCK))
    tracker.correct("red_cube", Correction(size=(0.025, 0.025, 0.02), fragile=True))
    show(tracker, RED.standing_at(0.3, 0.2), BLUE)
    show(tracker, BLUE, times=2)
    show(tracker, RED, BLUE)
    eraser = desk_of(tracker)["red_cube"]
    assert (eraser.names, eraser.color, eraser.kind, eraser.fragile) == (
        ("eraser",),
        "pink",
        Kind.BLOCK,
        True,
    )
    assert (eraser.height, eraser.bottom) == pytest.approx((0.02, 0.0))


@pytest.mark.parametrize(
    "fields", [{"color": "mauve"}, {"size": (25.0, 25.0, 25.0)}, {"size": (math.nan,) * 3}]
)
def test_a_bad_correction_is_refused(fields):
    with pytest.raises(ValueError, match="is not a"):
        Correction(**fields)


def test_a_glass_that_is_moved_into_shadow_and_shows_its_own_foot_is_still_one_glass():
    tracker, moved = knowing(glass(), scene=[glass()]), glass(0.18, 0.09)
    foot = thing("white_foot", Kind.CYLINDER, (0.027, 0.027, 0.011), 0.183, 0.09)
    assert show(tracker, foot, replace(moved, color="gray"), times=3) == [(Happening.MOVED, "white_glass")]
    (found,) = tracker.things
    assert (found.fragile, found.bottom, found.xy) == (True, pytest.approx(0), pytest.approx(moved.xy))


@pytest.mark.parametrize("hidden", [(), ("white_glass", "black_blade")])
def test_while_a_flagged_thing_is_unaccounted_for_a_stranger_of_its_colour_has_its_flag(hidden):
    tracker = knowing(glass(), blade(), scene=[glass(), blade()])
    show(tracker, hidden=hidden, times=2)
    show(tracker, cube("white", 0.2, 0.2, edge=0.015), cube("black", 0.3, -0.1), RED, hidden=hidden, times=2)
    desk = desk_of(tracker)
    flags = [(desk[name].fragile, desk[name].hazard) for name in ("white_cube", "black_cube", "red_cube")]
    assert flags == [(True, False), (False, True), (False, False)]


def test_a_stranger_takes_no_flag_from_a_thing_that_is_in_view():
    tracker = knowing(glass(), scene=[glass()])
    show(tracker, glass(), cube("white", 0.2, 0.2), times=2)
    assert not desk_of(tracker)["white_cube"].fragile


def test_a_glass_of_which_only_the_foot_shows_in_another_shade_is_not_gone():
    tracker = knowing(replace(glass(), color="gray"), scene=[glass()])
    foot = thing("white_foot", Kind.CYLINDER, (0.026, 0.026, 0.009), *glass().xy)
    assert (Happening.GONE, "white_glass") not in show(tracker, foot, times=3)
    assert [(each.id, each.fragile) for each in tracker.things] == [("white_glass", True)]


def test_the_foot_of_a_glass_is_no_thing_in_the_first_picture_either():
    foot = thing("white_foot", Kind.CYLINDER, (0.026, 0.026, 0.011), *glass().xy)
    (found,) = knowing(foot, glass().standing_at(*glass().xy, foot.top), scene=[glass()]).things
    assert (found.id, found.bottom) == ("white_glass", pytest.approx(0))
