"""Whether a checkpoint's joints, units, rate and cameras fit the arm."""

from dataclasses import replace

import pytest

from robot.arm.hardware.units import JOINT_NAMES, Unit
from robot.policies import fit
from robot.policies.error import MismatchError
from robot.policies.fit import Camera, Facts, Span
from tests.emulated import words

STATE = {"observation.state": (6,)}
PLAIN = Facts("act", STATE, 6)
EITHER = Span((-50,) * 5 + (0,), (50,) * 6)
DEGREES = Span((-50, -103, -50, -50, -170, 0), (50,) * 6)
RANGE = Span((-50, -100, -50, -50, -50, 0), (50,) * 6)


def objection(check, *arguments):
    with pytest.raises(MismatchError) as caught:
        check(*arguments)
    return words(caught.value.reason)


def seeing(*names, **facts):
    return replace(PLAIN, inputs=STATE | {fit.PICTURES + name: (3, 480, 640) for name in names}, **facts)


@pytest.mark.parametrize(
    ("span", "recorded", "stated", "unit"),
    [
        (DEGREES, None, None, Unit.DEGREES),
        (RANGE, None, None, Unit.RANGE),
        (EITHER, Unit.RANGE, None, Unit.RANGE),
        (EITHER, None, Unit.DEGREES, Unit.DEGREES),
    ],
)
def test_the_units_come_from_whatever_decides_them(span, recorded, stated, unit):
    assert fit.settle_units(replace(PLAIN, spans=(span,), units=recorded), stated) is unit


@pytest.mark.parametrize(
    ("span", "recorded", "stated", "why"),
    [
        (EITHER, None, None, "Nothing tells whether"),
        (EITHER, Unit.RANGE, Unit.DEGREES, "its data set records the range"),
        (DEGREES, None, Unit.RANGE, "--units degrees"),
        (RANGE, None, Unit.DEGREES, "--units range"),
        (Span((-1.7,) * 6, (1.7,) * 6), None, Unit.DEGREES, "radians"),
        (Span((-40, 40, 30, 0, -90, 0), (40, 190, 180, 90, 90, 40)), None, Unit.DEGREES, "old calibration"),
        (Span((900,) * 6, (3100,) * 6), None, None, "fits neither"),
        (Span((float("nan"),) * 6, (50,) * 6), None, Unit.DEGREES, "fits neither"),
    ],
)
def test_units_are_never_guessed(span, recorded, stated, why):
    assert why in objection(fit.settle_units, replace(PLAIN, spans=(span,), units=recorded), stated)


def test_the_joints_must_be_the_arms_and_in_its_order():
    older = tuple("main_" + name.removesuffix(".pos") for name in JOINT_NAMES)
    fit.check_joints(replace(PLAIN, joint_names=(JOINT_NAMES, older)))
    swapped = replace(PLAIN, joint_names=(JOINT_NAMES, JOINT_NAMES[::-1]))
    assert "joints are gripper.pos, wrist_roll.pos" in objection(fit.check_joints, swapped)
    for two_arms in (replace(PLAIN, action_size=12), replace(PLAIN, inputs={fit.STATE: (12,)})):
        assert "made for 12 joints" in objection(fit.check_joints, two_arms)


def test_the_rate_is_the_data_sets_or_else_the_owners():
    assert (fit.settle_fps(replace(PLAIN, fps=15), None), fit.settle_fps(PLAIN, 25)) == (15, 25)
    assert "--fps" in objection(fit.settle_fps, PLAIN, None)
    assert "wrong speed" in objection(fit.settle_fps, replace(PLAIN, fps=15), 30)
    assert "takes 1 to 100" in objection(fit.settle_fps, replace(PLAIN, fps=500), None)


def test_cameras_are_known_by_a_plain_name_or_by_the_owners_word():
    facts = seeing("top", "left_wrist")
    assert "top=desk or top=wrist" in objection(fit.settle_cameras, facts, {})
    assert "which are: top, left_wrist" in objection(fit.settle_cameras, facts, {"side": Camera.DESK})
    assert fit.settle_cameras(facts, {"top": Camera.DESK}) == {"top": Camera.DESK, "left_wrist": Camera.WRIST}
    assert fit.settle_cameras(seeing("front", "camera3", is_lenient=True), {}) == {"front": Camera.DESK}


def test_a_picture_is_shrunk_but_never_stretched_or_enlarged():
    fit.check_size("front", (320, 180), Camera.DESK, (1280, 720))
    for size in ((640, 480), (160, 90)):
        assert "stretched or enlarged" in objection(fit.check_size, "front", (320, 180), Camera.DESK, size)


def test_inputs_that_cannot_be_given_are_named():
    depth = replace(PLAIN, inputs={**STATE, "observation.images.depth": (1, 480, 640)})
    assert "observation.images.depth" in objection(fit.check_inputs, depth, "")
    assert "2 observations" in objection(fit.check_inputs, replace(PLAIN, observations=2), "")
    assert "--task" in objection(fit.check_inputs, replace(PLAIN, reads_text=True), "")


def test_what_could_not_be_checked_is_said():
    assert [words(each)[:20] for each in fit.doubts(PLAIN)] == [
        "Its data set is not ",
        "It has no statistics",
    ]
    assert not fit.doubts(replace(PLAIN, spans=(DEGREES,), joint_names=(JOINT_NAMES,)))
