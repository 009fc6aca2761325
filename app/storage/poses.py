"""The poses and recordings that the user has named. They are the user's own, and are never dropped."""

from __future__ import annotations

import json
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from app.storage.database import Database, StorageError
from robot.manual.recording import Recording
from robot.phrase import Phrase

_DIGITS = 5  # of a radian; a servo's tick is 0.0015


class Kind(StrEnum):
    POSE = "pose"
    RECORDING = "recording"


class _Body(BaseModel):
    joints: tuple[str, ...]
    unit: Literal["rad"]
    period_s: FiniteFloat = Field(gt=0, le=1)
    postures: tuple[tuple[FiniteFloat, ...], ...] = Field(min_length=1)


class PoseStore:
    """One kind of them. Every method may raise StorageError, as it does for a name that is taken."""

    def __init__(self, database: Database, kind: Kind) -> None:
        self.kind = kind
        self._database = database

    def lengths(self) -> dict[str, float]:
        """The seconds of each, by name."""
        return dict(self._database.execute("SELECT name, seconds FROM poses WHERE kind = ?", self.kind))

    def add(self, name: str, recording: Recording) -> None:
        body = {
            "joints": recording.joint_names,
            "unit": "rad",
            "period_s": recording.period,
            "postures": [[round(angle, _DIGITS) for angle in joints] for joints in recording.postures],
        }
        self._database.execute(
            "INSERT INTO poses (kind, name, seconds, body) VALUES (?, ?, ?, ?)",
            self.kind,
            name,
            str(recording.seconds),  # the column turns it back into a number
            json.dumps(body, separators=(",", ":")),
        )

    def find(self, name: str) -> Recording | None:
        rows = self._database.execute("SELECT body FROM poses WHERE kind = ? AND name = ?", self.kind, name)
        if not rows:
            return None
        damaged = StorageError(Phrase(f"storage.entry.{self.kind}", name=name))
        try:
            body = _Body.model_validate_json(rows[0][0])
        except ValidationError:
            raise damaged from None
        if any(len(joints) != len(body.joints) for joints in body.postures):
            raise damaged
        return Recording(body.joints, body.postures, body.period_s)

    def rename(self, name: str, new_name: str) -> bool:
        """Returns whether there was one of that name, as does `delete`."""
        statement = "UPDATE poses SET name = ? WHERE kind = ? AND name = ? RETURNING id"
        return bool(self._database.execute(statement, new_name, self.kind, name))

    def delete(self, name: str) -> bool:
        statement = "DELETE FROM poses WHERE kind = ? AND name = ? RETURNING id"
        return bool(self._database.execute(statement, self.kind, name))
