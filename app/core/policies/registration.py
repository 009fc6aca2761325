"""A checkpoint under a name, as the owner has described it."""

from __future__ import annotations

import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from robot.arm.hardware.units import Unit
from robot.phrase import Phrase
from robot.policies import fit
from robot.policies.error import PolicyError
from robot.policies.fit import Camera, Facts

SECONDS, SECONDS_LIMITS = 20.0, (1, 300)

# A training run's folder and a checkpoint's both lead to the model's.
_WAYS_IN = (".", "pretrained_model", "checkpoints/last/pretrained_model")


@dataclass(frozen=True)
class Registration:
    """`units`, `fps` and `cameras` may be left open until it has been `settled`."""

    name: str
    checkpoint: Path
    python: Path
    task: str = ""
    units: Unit | None = None
    fps: float | None = None
    cameras: dict[str, Camera] = field(default_factory=dict)
    seconds: float = SECONDS
    is_online: bool = False

    def located(self) -> Registration:
        """With paths that hold from any folder. Raises PolicyError."""
        if (checkpoint := _model_folder(self.checkpoint)) is None:
            raise PolicyError(Phrase("policies.error.no_checkpoint", path=self.checkpoint))
        if (python := _program(self.python)) is None:
            raise PolicyError(Phrase("policies.error.no_python", path=self.python))
        # `last` is a link that training moves on. A Python's link is what selects its environment.
        return replace(self, checkpoint=checkpoint.resolve(), python=python.absolute())

    def settled(self, facts: Facts) -> Registration:
        """With nothing left open. Raises MismatchError."""
        fit.check_joints(facts)
        fit.check_inputs(facts, self.task)
        return replace(
            self,
            units=fit.settle_units(facts, self.units),
            fps=fit.settle_fps(facts, self.fps),
            cameras=fit.settle_cameras(facts, self.cameras),
        )

    @property
    def summary(self) -> Phrase:
        assert self.units is not None
        cameras = tuple(
            Phrase("policies.camera.as", name=name, camera=fit.camera_phrase(camera))
            for name, camera in self.cameras.items()
        )
        return Phrase(
            "policies.summary",
            units=fit.unit_phrase(self.units),
            fps=self.fps,
            seconds=self.seconds,
            cameras=cameras or Phrase("policies.camera.none"),
        )


def _model_folder(given: Path) -> Path | None:
    try:
        folders = [given.expanduser() / way for way in _WAYS_IN]
        return next((each for each in folders if (each / "config.json").is_file()), None)
    except (OSError, RuntimeError):  # too long or forbidden; "~nobody"
        return None


def _program(given: Path) -> Path | None:
    try:
        found = shutil.which(given.expanduser())
    except RuntimeError:
        return None
    return None if found is None else Path(found)


def read_cameras(pairs: Iterable[str]) -> dict[str, Camera]:
    """From "KEY=desk" and "KEY=wrist". Raises PolicyError."""
    cameras = {}
    for pair in pairs:
        name, _, camera = pair.partition("=")
        if not name or camera not in tuple(Camera):
            raise PolicyError(Phrase("policies.error.bad_camera", text=pair))
        cameras[name] = Camera(camera)
    return cameras
