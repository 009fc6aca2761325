"""What LeRobot's format has no place for: the units, and where each episode came from.

It has a file of its own, because LeRobot warns of a key that it does not know in info.json, and will not
merge data sets whose features differ in one.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from robot.arm.hardware.units import JOINT_NAMES, Unit
from robot.arm.so101 import So101
from robot.episodes.export.clips import Clip

FILE = "meta/deskhand.json"
VERSION = 1

_IN_WORDS = {Unit.DEGREES: "degrees", Unit.RANGE: "-100..100"}
_OF_GRIPPER = "0..100"


def write_provenance(data_set: Path, clips: Sequence[Clip], unit: Unit) -> None:
    """Raises OSError."""
    calibrations = list(dict.fromkeys(clip.calibration for clip in clips if clip.calibration))
    content = {
        "version": VERSION,
        "units": unit,
        "joint_units": dict.fromkeys(JOINT_NAMES, _IN_WORDS[unit]) | {JOINT_NAMES[-1]: _OF_GRIPPER},
        "model_limits_rad": dict(zip(So101.joint_names, So101.limits, strict=True)),
        "calibrations": [
            dict(zip(So101.joint_names, map(asdict, each.joints), strict=True)) for each in calibrations
        ],
        "episodes": [
            {
                "episode_index": index,
                "id": clip.id,
                "first_tick": clip.start,
                "skill": clip.skill,
                "success": clip.is_success,
                "simulated": clip.is_simulated,
                "calibration": calibrations.index(clip.calibration) if clip.calibration else None,
            }
            for index, clip in enumerate(clips)
        ],
    }
    (data_set / FILE).write_text(json.dumps(content, indent=2), encoding="utf-8")
