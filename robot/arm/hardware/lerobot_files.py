"""Where LeRobot keeps its calibration files, and what is in them."""

from __future__ import annotations

import json
import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from enum import StrEnum
from pathlib import Path

from robot.arm.hardware import legacy
from robot.arm.hardware.calibration import ArmCalibration, CalibrationError, JointCalibration
from robot.arm.hardware.plausibility import Doubts, doubts
from robot.arm.so101 import So101
from robot.phrase import Phrase

_ROOTS = (  # strongest first
    ("HF_LEROBOT_CALIBRATION", ""),
    ("HF_LEROBOT_HOME", "calibration"),
    ("HF_HOME", "lerobot/calibration"),
    ("XDG_CACHE_HOME", "huggingface/lerobot/calibration"),
)
_LARGEST_FILE = 100_000  # bytes; a calibration has under a thousand
_LARGEST_NUMBER = 10**9
_LONGEST_NAME = 60  # characters, of up to four bytes each
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.IGNORECASE)


class Role(StrEnum):
    FOLLOWER = "follower"
    LEADER = "leader"


@dataclass(frozen=True)
class CalibrationFile:
    path: Path
    calibration: ArmCalibration
    doubts: Doubts  # empty if it can be used
    assumptions: tuple[Phrase, ...] = ()  # what converting a legacy file took for granted

    @property
    def is_legacy(self) -> bool:
        return bool(self.assumptions)


def calibration_root() -> Path:
    for variable, below in _ROOTS:
        if value := os.environ.get(variable):
            return Path(os.path.expandvars(value)).expanduser() / below
    return Path.home() / ".cache/huggingface/lerobot/calibration"


def find_files(role: Role) -> list[Path]:
    """Current folders first, then older ones, then the legacy place under the working and home folders."""
    found = [
        path for model in ("so", "so101", "so100") for path in sorted(_folder(role, model).glob("*.json"))
    ]
    for base in (Path(), Path.home()):
        for model in ("so101", "so100"):
            found += sorted((base / ".cache/calibration" / model).glob(f"*_{role}.json"))
    return list(dict.fromkeys(path.absolute() for path in found if not path.name.startswith(".")))


def path_for(role: Role, name: str) -> Path:
    """Where today's LeRobot looks for the arm with this id. The file's stem is the id, made safe."""
    stem = re.sub(r"[^\w.-]+", "_", name.strip().removesuffix(".json"))[:_LONGEST_NAME].strip("._-")
    stem = f"arm_{stem}" if _WINDOWS_DEVICE.match(stem) else stem
    return _folder(role, "so") / f"{stem or role}.json"


def file_content(calibration: ArmCalibration) -> bytes:
    motors = dict(zip(So101.joint_names, map(asdict, calibration.joints), strict=True))
    return json.dumps(motors, indent=4).encode()


def read_file(path: Path) -> CalibrationFile:
    """Reads the current format or the legacy one. Raises CalibrationError."""
    try:
        content = _load(path)
        if "motor_names" not in content:
            calibration = ArmCalibration(_current_joints(content))
            return CalibrationFile(path, calibration, doubts(calibration))
        calibration, unconvertible = legacy.convert(_legacy_joints(content))
        return CalibrationFile(path, calibration, unconvertible | doubts(calibration), legacy.ASSUMPTIONS)
    except CalibrationError as error:
        raise _flaw("unreadable", path=str(path), cause=error.reason) from None


def _folder(role: Role, model: str) -> Path:
    return calibration_root() / ("robots" if role is Role.FOLLOWER else "teleoperators") / f"{model}_{role}"


def _load(path: Path) -> dict[str, object]:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_FILE + 1)
    except OSError as error:
        raise _flaw("unopened", cause=error.strerror) from None
    if len(data) > _LARGEST_FILE:
        raise _flaw("foreign")
    try:
        content = json.loads(data, object_pairs_hook=_without_repeats)  # bytes: it detects UTF-16 and a BOM
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            raise _flaw("empty") from None
        raise _flaw("not_json", line=error.lineno, column=error.colno) from None
    except (ValueError, RecursionError):
        raise _flaw("foreign") from None
    if not isinstance(content, dict) or not content.keys() & {"motor_names", *So101.joint_names}:
        raise _flaw("foreign")
    return content


def _without_repeats(pairs: Sequence[tuple[str, object]]) -> dict[str, object]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise _flaw("repeated", name=_quoted(key))
    return dict(pairs)


def _current_joints(motors: dict[str, object]) -> tuple[JointCalibration, ...]:
    _require_joints(list(motors))
    joints = []
    for name in So101.joint_names:
        motor = motors[name]
        values = motor if isinstance(motor, dict) else {}
        numbers = (_whole(values.get(field.name), name, field.name) for field in fields(JointCalibration))
        joints.append(JointCalibration(*numbers))
    return tuple(joints)


def _legacy_joints(content: dict[str, object]) -> list[legacy.LegacyJoint]:
    names = content["motor_names"]
    if not isinstance(names, list):
        raise _flaw("foreign")
    _require_joints(names)
    columns = {}
    for field in fields(legacy.LegacyJoint):
        column = content.get(field.name)
        if not isinstance(column, list) or len(column) != len(names):
            raise _flaw("uneven", field=field.name)
        columns[field.name] = column
    return [
        legacy.LegacyJoint(*(_whole(column[names.index(name)], name, key) for key, column in columns.items()))
        for name in So101.joint_names
    ]


def _require_joints(names: Sequence[object]) -> None:
    if missing := tuple(name for name in So101.joint_names if name not in names):
        raise _flaw("missing", joints=missing)


def _whole(value: object, joint: str, field: str) -> int:
    if value is None:
        raise _flaw("no_field", joint=joint, field=field)
    if isinstance(value, bool) or not isinstance(value, int | float) or value % 1 != 0:
        raise _flaw("not_whole", joint=joint, field=field, value=_quoted(value))
    if abs(value) > _LARGEST_NUMBER:
        raise _flaw("too_large", joint=joint, field=field)
    return int(value)


def _quoted(value: object) -> str:
    return json.dumps(value)[:40]


def _flaw(key: str, /, **values: object) -> CalibrationError:
    return CalibrationError(Phrase(f"arm_calibration.file.{key}", **values))
