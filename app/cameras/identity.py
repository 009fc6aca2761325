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


def is_identity(text: str) -> bool:
    kind, colon, rest = text.partition(":")
    return text == SIMULATED or (kind + colon in (WEBCAM, VIDEO) and bool(rest.strip()))
