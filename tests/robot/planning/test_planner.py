"""Each plan here has been rehearsed in real physics, so its end state is what the arm would leave."""

import math

import pytest

from robot.arm.kinematics import Part
from robot.arm.motion import Waypoint, blend
from robot.arm.so101 import HOME, So101
from robot.phrase import Phrase
from robot.planning.goal import Goal, GoHome, MoveHand, PointAt, SetGripper, TurnPart, Wave
from robot.planning.plan import NoPlanError, dependencies
from robot.planning.planner import Planner
from robot.planning.rehearsal import Twin
from robot.skills.skill import Action, Scripted
from robot.world.facts import At, Beside, Held, In, On, OnDesk, Row, Side, Tower
from robot.world.things import Kind
from tests.desks import blade, box, cube, desk_with, thing

ARM = So101()
RED_IN_BOX = In("red_cube", "gray_box")


def plan(desk, *aims, **options):
    return Planner(ARM).plan(Goal(aims, **options), desk)


def moved_by(plan, desk):
    return {each.id for each in plan.end.moved_since(desk)}


def why_not(desk, *aims, **options):
    with pytest.raises(NoPlanError) as raised:
        plan(desk, *aims, **options)
    return raised.value.reason


@pytest.mark.parametrize(
    ("kind", "size"),
    [
        (Kind.CUBE, (0.015,) * 3),
        (Kind.CUBE, (0.05,) * 3),
        (Kind.BLOCK, (0.08, 0.015, 0.015)),
        (Kind.CYLINDER, (0.03, 0.03, 0.05)),
        (Kind.BALL, (0.02,) * 3),
        (Kind.BALL, (0.045,) * 3),
    ],
)
@pytest.mark.parametrize(("x", "y"), [(0.15, -0.03), (0.04, -0.24), (0.34, -0.05)])
def test_every_shape_goes_into_the_box_from_near_and_far(kind, size, x, y):
    desk = desk_with(box(), thing("red_thing", kind, size, x, y, yaw_deg=37))
    assert In("red_thing", "gray_box").holds(plan(desk, In("red_thing", "gray_box")).end)


@pytest.mark.parametrize("side", [*Side, None])
def test_beside(side):
    desk = desk_with(cube("red", 0.15, -0.15), cube("blue", 0.23, 0.03))
    result = plan(desk, Beside("red_cube", "blue_cube", side))
    assert Beside("red_cube", "blue_cube", side).holds(result.end)
    assert moved_by(result, desk) == {"red_cube"}


def test_a_shift_is_exact_and_keeps_the_yaw():
    desk = desk_with(cube("red", 0.22, 0, yaw_deg=20))
    red = plan(desk, At("red_cube", 0.22, 0.06)).end["red_cube"]
    assert red.xy == pytest.approx((0.22, 0.06), abs=0.0015)
    assert math.remainder(math.degrees(red.yaw) - 20, 90) == pytest.approx(0, abs=3)


FOUR = (cube("red", 0.22, -0.1), cube("blue", 0.25, 0.02), cube("green", 0.12, -0.17), cube("pink", 0.2, 0.1))


@pytest.mark.parametrize("shape", [Tower, Row])
@pytest.mark.parametrize("ordered", [False, True])
def test_towers_and_rows_of_four(shape, ordered):
    aim = shape(tuple(each.id for each in FOUR), ordered)
    assert aim.holds(plan(desk_with(*FOUR), aim).end)


def test_a_box_is_filled_and_emptied():
    full = plan(desk_with(box(0.15, 0.22), *FOUR), *(In(each.id, "gray_box") for each in FOUR)).end
    assert len(full.contents_of(full["gray_box"])) == 4
    empty = plan(full, *(OnDesk(each.id) for each in FOUR)).end
    assert empty.contents_of(empty["gray_box"]) == ()


def test_two_things_swap_places():
    desk = desk_with(cube("red", 0.22, -0.08), cube("blue", 0.22, 0.08))
    end = plan(desk, At("red_cube", 0.22, 0.08), At("blue_cube", 0.22, -0.08)).end
    assert (end["red_cube"].xy[1], end["blue_cube"].xy[1]) == pytest.approx((0.08, -0.08), abs=0.002)


def test_what_is_on_top_is_set_aside_first():
    desk = desk_with(box(), cube("red", 0.22, 0), cube("blue", 0.22, 0, floor=0.025))
    result = plan(desk, RED_IN_BOX)
    assert [(step.action.thing, step.makes_way) for step in result.steps] == [
        *[("blue_cube", True)] * 2,
        *[("red_cube", False)] * 2,
    ]
    assert result.end.is_on_desk(result.end["blue_cube"])
    assert dependencies(result.steps) == (frozenset(), {0}, {0, 1}, {2})


def test_a_cover_is_lifted_off_and_put_back():
    desk = desk_with(cube("red", 0.22, 0), thing("brown_cover", Kind.COVER, (0.06, 0.06, 0.035), 0.22, 0))
    uncovered = plan(desk, At("red_cube", 0.2, -0.12)).end
    end = plan(uncovered, On("brown_cover", "red_cube")).end
    assert end.cover_of(end["red_cube"]).id == "brown_cover"


def test_a_neighbour_stays_while_there_is_a_way_round_it():
    desk = desk_with(box(), cube("red", 0.22, 0), cube("blue", 0.22, 0.028), cube("green", 0.22, -0.028))
    assert moved_by(plan(desk, RED_IN_BOX), desk) == {"red_cube"}


def test_one_neighbour_goes_when_there_is_no_way_round():
    desk = desk_with(box(), cube("red", 0.22, 0), cube("blue", 0.22, 0.028), cube("green", 0.248, 0))
    moved = moved_by(plan(desk, RED_IN_BOX), desk)
    assert "red_cube" in moved
    assert len(moved) == 2


def test_the_path_goes_round_a_tower():
    tower = thing("blue_post", Kind.BLOCK, (0.03, 0.03, 0.11), 0.25, 0.02)
    desk = desk_with(box(0.2, 0.17), cube("red", 0.21, -0.13), tower)
    assert moved_by(plan(desk, RED_IN_BOX), desk) == {"red_cube"}


def test_the_hand_is_freed_for_the_next_thing():
    holding = plan(desk_with(box(), cube("red", 0.22, 0), cube("blue", 0.2, -0.1)), Held("blue_cube")).end
    result = plan(holding, RED_IN_BOX)
    assert [step.action.skill for step in result.steps] == ["place", "pick", "place"]


def test_what_cannot_be_reached_is_left_out_of_a_set():
    desk = desk_with(box(), cube("red", 0.22, 0), cube("blue", 0.43, -0.35))
    result = plan(desk, In("blue_cube", "gray_box"), RED_IN_BOX)
    assert RED_IN_BOX.holds(result.end)
    assert [(each.aim.thing, each.reason.key) for each in result.left_out] == [
        ("blue_cube", "plan.out_of_reach")
    ]


@pytest.mark.parametrize(
    ("things", "aim", "reason"),
    [
        ([cube("red", 0.43, -0.35)], RED_IN_BOX, "plan.out_of_reach"),
        ([cube("red", 0.22, 0, edge=0.08)], RED_IN_BOX, "plan.too_wide"),
        ([cube("red", 0.22, 0)], At("red_cube", 0.43, -0.35), "plan.spot_out_of_reach"),
        ([cube("red", 0.22, 0), cube("blue", 0.22, -0.1)], At("red_cube", 0.22, -0.1), "plan.spot_blocked"),
        ([cube("red", 0.22, 0), blade(0.22, 0, floor=0.025)], RED_IN_BOX, "plan.hazard_in_the_way"),
        ([cube("red", 0.22, 0, mass=8.0)], RED_IN_BOX, "plan.rehearsals_failed"),
        ([], MoveHand(0, 0, -0.3), "plan.in_the_way"),
        ([], MoveHand(0.5, 0, 0), "plan.hand_out_of_reach"),
    ],
)
def test_the_physical_reason_is_given(things, aim, reason):
    assert why_not(desk_with(box(), *things), aim).key == reason


def test_a_blocker_that_is_off_limits_stays():
    desk = desk_with(box(), cube("red", 0.22, 0), cube("blue", 0.22, 0, floor=0.025))
    assert why_not(desk, RED_IN_BOX, keep_off=frozenset({"blue_cube"})).key == "plan.forbidden_in_the_way"


@pytest.mark.parametrize(("x", "y"), [(0.2, -0.1), (0.42, 0.3)])
def test_pointing_aims_the_fingers_at_the_thing(x, y):
    desk = desk_with(cube("red", x, y))
    ahead, *aside = ARM.hand_frame(plan(desk, PointAt("red_cube")).end.joints).local((x, y, 0.025))
    assert ahead > 0.03
    assert math.hypot(*aside) < 0.005


def test_turning_is_anticlockwise_from_above_and_stops_at_the_limits():
    desk = desk_with()
    start = ARM.hand_pose(desk.joints)
    assert ARM.hand_pose(plan(desk, TurnPart(Part.BASE, 0.5)).end.joints).point[1] > 0.07
    assert ARM.hand_pose(plan(desk, TurnPart(Part.WRIST, 0.3)).end.joints).heading > start.heading + 0.2
    assert why_not(desk, TurnPart(Part.BASE, 3)).key == "plan.hand_out_of_reach"


def test_gestures_keep_hold_of_what_is_in_the_hand():
    holding = plan(desk_with(cube("red", 0.22, 0)), Held("red_cube")).end
    result = plan(holding, Wave(), MoveHand(0, 0.03, 0), GoHome(), ordered=True)
    assert result.end.held == "red_cube"
    assert result.end.joints[:5] == pytest.approx(HOME[:5], abs=0.01)
    let_go = plan(result.end, SetGripper(is_open=True)).end
    assert OnDesk("red_cube").holds(let_go)


def test_rehearsal_fails_a_skill_that_strikes_something():
    desk = desk_with(thing("blue_post", Kind.BLOCK, (0.03, 0.03, 0.2), 0.2, -0.1))
    swipe = Scripted(Action("wave", Phrase("step.wave")), (blend(HOME, [Waypoint((1.2, *HOME[1:]))], 2),))
    assert Twin(desk, 2.0).rehearse(swipe, desk) == Phrase("rehearsal.struck", obstacle=desk["blue_post"])


@pytest.mark.parametrize(
    ("obstacle", "fault"),
    [
        (thing("blue_post", Kind.BLOCK, (0.03, 0.02, 0.056), 0.21, -0.06), "rehearsal.load_struck"),
        (thing("gray_box", Kind.BOX, (0.2, 0.05, 0.07), 0.2, -0.1), "rehearsal.strained"),
    ],
)
def test_rehearsal_fails_a_skill_whose_load_is_knocked(obstacle, fault):
    tall = thing("red_cube", Kind.BLOCK, (0.025, 0.025, 0.06), 0.22, 0)
    desk = plan(desk_with(tall, obstacle), Held("red_cube")).end
    swing = blend(desk.targets, [Waypoint((desk.targets[0] + 0.55, *desk.targets[1:]))], 1.0)
    skill = Scripted(Action("wave", Phrase("step.wave"), "red_cube"), (swing,))
    assert Twin(desk, 2.0).rehearse(skill, desk).key == fault


def test_rehearsal_fails_a_skill_that_disturbs_a_bystander():
    alone = desk_with(cube("red", 0.22, 0), cube("blue", 0.3, 0.2))
    (lift,) = plan(alone, Held("red_cube")).steps
    # Too small for the jaws to touch, but it rides along.
    alone = desk_with(cube("red", 0.22, 0), cube("blue", 0.22, 0, edge=0.008, floor=0.025))
    assert Twin(alone, 2.0).rehearse(lift.skill, alone) == Phrase(
        "rehearsal.bystander", thing=alone["blue_cube"]
    )
