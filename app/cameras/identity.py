"""Names for cameras that last: over a restart, and when the system numbers its devices anew."""

from __future__ import annotations

SIMULATED = "simulated"
WEBCAM, VIDEO = "webcam:", "video:"  # followed by the device's own name, or by the file's path
