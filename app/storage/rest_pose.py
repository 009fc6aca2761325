"""Where the user's own arm lies when its motors are off."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel, FiniteFloat, ValidationError

from app.storage.database import Database, StorageError
from robot.arm.kinematics import Kinematics
from robot.phrase import Phrase
from robot.world.desk import Joints

_KEY = "arm.rest_pose"


class _Stored(BaseModel):
    version: Literal[1] = 1
    radians: dict[str, FiniteFloat]  # by joint


def keep_rest_pose(database: Database, arm: Kinematics, joints: Joints) -> None:
    """Raises StorageError."""
    database.remember(
        _KEY, _Stored(radians=dict(zip(arm.joint_names, joints, strict=True))).model_dump_json()
    )


def rest_pose(database: Database, arm: Kinematics) -> Joints:
    """The arm's own folded pose, unless the user has kept another. Raises StorageError."""
    if (text := database.recall(_KEY)) is None:
        return arm.rest
    try:
        radians = _Stored.model_validate_json(text).radians
        return tuple(radians[name] for name in arm.joint_names)
    except (ValidationError, KeyError) as error:
        raise StorageError(Phrase("storage.entry.rest_pose")) from error
