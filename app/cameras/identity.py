"""Names for cameras that last: over a restart, and when the system numbers its devices anew."""

from __future__ import annotations

from pathlib import PurePath

from robot.phrase import Phrase

SIMULATED = "simulated"
WEBCAM, VIDEO = "webcam:", "video:"  # followed by "name|serial|port", or by the file's path


def webcam_identity(name: str, serial: str, port: str) -> str:
    return WEBCAM + "|".join(part.replace("|", " ") for part in (name, serial, port))


def without_port(identity: str) -> str:
    """What a webcam says of itself. Cheap ones of one make all say the same, serial number included."""
    return identity.rpartition("|")[0]


def title_of(identity: str) -> Phrase:
    if identity.startswith(WEBCAM):
        return Phrase("camera.title.webcam", name=identity.removeprefix(WEBCAM).partition("|")[0])
    if identity.startswith(VIDEO):
        return Phrase("camera.title.video", name=PurePath(identity.removeprefix(VIDEO)).name)
    return Phrase("camera.title.simulated")


def check_identity(identity: str) -> str:
    """Raises ValueError."""
    kind, colon, rest = identity.partition(":")
    if identity == SIMULATED or (kind + colon in (WEBCAM, VIDEO) and rest.strip()):
        return identity
    raise ValueError(
        f"{identity!r:.60} is not a camera. Write '{SIMULATED}' or '{VIDEO}' and a path, "
        "or choose a webcam in the window"
    )
