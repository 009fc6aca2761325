"""Whether a real arm could go by the desk camera."""

from __future__ import annotations

from app.cameras.identity import WEBCAM
from app.core.companion import Companion
from robot.phrase import Phrase


def camera_lack(companion: Companion) -> Phrase | None:
    """What is missing. `cameras.objection` cannot say, as it speaks for the arm that is in use now."""
    if not companion.cameras.identity.startswith(WEBCAM):
        return Phrase("arm_setup.camera.no_webcam")
    if not companion.calibration.standing.is_trusted:
        return Phrase("arm_setup.camera.not_calibrated")
    return None
