"""Whether a checkpoint's joints, units, rate and cameras fit this arm. Each check raises MismatchError."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from robot.arm.hardware.units import JOINT_NAMES, Unit, Units
from robot.arm.so101 import So101
from robot.phrase import Phrase
from robot.policies.error import MismatchError

STATE = "observation.state"
PICTURES = "observation.images."
FPS_LIMITS = (1, 100)

Size = tuple[int, int]  # width and height

_FULL_RANGE = 100.0
_RADIANS = 2 * math.pi  # statistics that stay within this are not of an arm that moved in either unit
_BEYOND_MODEL = 20.0  # degrees by which a real joint's travel may exceed the model's
_SLACK = 0.5
_ASPECT_SLACK = 0.04  # an export rounds a height to an even number


class Camera(StrEnum):
    DESK = "desk"
    WRIST = "wrist"


_CAMERA_BY_WORD = {"wrist": Camera.WRIST, "gripper": Camera.WRIST, "front": Camera.DESK, "desk": Camera.DESK}


@dataclass(frozen=True)
class Span:
    """What each joint came to in training."""

    low: tuple[float, ...]
    high: tuple[float, ...]


@dataclass(frozen=True)
class Facts:
    """What a checkpoint says of itself."""

    kind: str
    inputs: Mapping[str, tuple[int, ...]]  # shapes; a picture's is channels, height, width
    action_size: int
    observations: int = 1  # that it wants at a time
    steps: int | None = None  # of a chunk that are played before it looks again; None is all
    spans: tuple[Span, ...] = ()
    is_lenient: bool = False  # it takes pictures of any size, and does without some of its cameras
    reads_text: bool = False
    # The rest is known only while its data set is at hand.
    joint_names: tuple[tuple[str, ...], ...] = ()
    fps: float | None = None
    units: Unit | None = None  # only Deskhand's export records them

    @property
    def pictures(self) -> dict[str, Size]:
        """The colour pictures among the inputs, by the short name of their camera."""
        return {
            key.removeprefix(PICTURES): (shape[2], shape[1])
            for key, shape in self.inputs.items()
            if key.startswith(PICTURES) and len(shape) == 3 and shape[0] == 3 and min(shape) > 0
        }


def _mismatch(key: str, /, **values: object) -> MismatchError:
    return MismatchError(Phrase(f"policies.mismatch.{key}", **values))


def check_inputs(facts: Facts, task: str) -> None:
    given = {STATE, *(PICTURES + name for name in facts.pictures)}
    if strange := tuple(key for key in facts.inputs if key not in given):
        raise _mismatch("inputs", inputs=strange)
    if facts.observations != 1:
        raise _mismatch("history", count=facts.observations)
    if facts.reads_text and not task:
        raise _mismatch("no_task")


def check_joints(facts: Facts) -> None:
    count = len(JOINT_NAMES)
    sizes = [facts.action_size, math.prod(facts.inputs.get(STATE, (count,)))]
    sizes += [len(ends) for span in facts.spans for ends in (span.low, span.high)]
    if wrong := [size for size in sizes if size != count]:
        raise _mismatch("joint_count", count=wrong[0], ours=count)
    for names in facts.joint_names:
        if tuple(name.removeprefix("main_").removesuffix(".pos") for name in names) != So101.joint_names:
            raise _mismatch("joint_order", names=", ".join(names), ours=", ".join(JOINT_NAMES))


def settle_units(facts: Facts, stated: Unit | None) -> Unit:
    """The owner's word, the data set's and the statistics must all agree, and one of them must decide."""
    if stated and facts.units and stated is not facts.units:
        raise _mismatch("units_recorded", stated=unit_phrase(stated), recorded=unit_phrase(facts.units))
    possible, unit = _possible_units(facts.spans), stated or facts.units
    if unit is None and len(possible) > 1:
        raise _mismatch("units_unknown")
    if unit is not None and unit not in possible:
        raise _mismatch(
            "units_seen", stated=unit_phrase(unit), seen=unit_phrase(possible[0]), flag=possible[0]
        )
    return unit or possible[0]


def _possible_units(spans: tuple[Span, ...]) -> list[Unit]:
    if not spans:
        return list(Unit)
    values = np.array([ends for span in spans for ends in (span.low, span.high)])
    sizes, gripper = np.abs(values[:, :-1]), values[:, -1]
    if sizes.max() < _RADIANS:
        raise _mismatch("radians")
    low, high = Units(Unit.DEGREES).to_lerobot(np.transpose(So101.limits))
    high[-2], low[-2] = 180.0, -180.0  # LeRobot lets the wrist roll all the way round
    is_in_travel = ((low - _BEYOND_MODEL <= values) & (values <= high + _BEYOND_MODEL))[:, :-1].all()
    fits = {
        # Only a range is clamped, so only its statistics end at exactly 100.
        Unit.DEGREES: is_in_travel and sizes.max() != _FULL_RANGE,
        Unit.RANGE: sizes.max() <= _FULL_RANGE + _SLACK,
    }
    if not (any(fits.values()) and gripper.min() >= -_SLACK and gripper.max() <= _FULL_RANGE + _SLACK):
        raise _mismatch("units_strange", low=float(values.min()), high=float(values.max()))
    return [unit for unit in Unit if fits[unit]]


def unit_phrase(unit: Unit) -> Phrase:
    return Phrase(f"policies.unit.{unit}")


def settle_fps(facts: Facts, stated: float | None) -> float:
    if stated and facts.fps and not math.isclose(stated, facts.fps):
        raise _mismatch("fps_recorded", stated=stated, recorded=facts.fps)
    if (fps := stated or facts.fps) is None:
        raise _mismatch("fps_unknown")
    if not FPS_LIMITS[0] <= fps <= FPS_LIMITS[1]:
        raise _mismatch("fps_limits", fps=fps, least=FPS_LIMITS[0], most=FPS_LIMITS[1])
    return fps


def settle_cameras(facts: Facts, stated: Mapping[str, Camera]) -> dict[str, Camera]:
    """By the checkpoint's names for them. One that is plainly named need not be stated."""
    stated = {name.removeprefix(PICTURES): camera for name, camera in stated.items()}
    if unknown := tuple(name for name in stated if name not in facts.pictures):
        raise _mismatch("camera_unwanted", names=unknown, wanted=", ".join(facts.pictures) or "-")
    cameras = {}
    for name in facts.pictures:
        guess = next((camera for word, camera in _CAMERA_BY_WORD.items() if word in name.casefold()), None)
        if (camera := stated.get(name, guess)) is not None:
            cameras[name] = camera
    missing = [name for name in facts.pictures if name not in cameras]
    if missing and not (facts.is_lenient and cameras):
        raise _mismatch("camera_unknown", name=missing[0])
    return cameras


def check_size(name: str, wanted: Size, camera: Camera, size: Size) -> None:
    """A real camera's pictures may be shrunk, but not stretched or enlarged."""
    is_alike = math.isclose(wanted[0] * size[1], wanted[1] * size[0], rel_tol=_ASPECT_SLACK)
    if not is_alike or wanted[0] > size[0]:
        sizes = {"wanted": "{}×{}".format(*wanted), "size": "{}×{}".format(*size)}
        raise _mismatch("camera_size", name=name, camera=camera_phrase(camera), **sizes)


def camera_phrase(camera: Camera) -> Phrase:
    return Phrase(f"policies.camera.{camera}")


def doubts(facts: Facts) -> tuple[Phrase, ...]:
    """What had to be taken on trust."""
    unchecked = {"joint_order": not facts.joint_names, "units": not (facts.spans or facts.units)}
    return tuple(Phrase(f"policies.doubt.{what}") for what, is_unchecked in unchecked.items() if is_unchecked)
